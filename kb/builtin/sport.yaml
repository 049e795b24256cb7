# Sport and other things people do.
concepts:
  sports equipment: {kind: generalization}
  sports ground: {kind: generalization}
  sport: {kind: generalization}
  activity: {kind: generalization}
  ball: {is_a: sports equipment, synonyms: [sports ball]}
  racket: {is_a: sports equipment, synonyms: [racquet, tennis racket], looks: [tennis racket]}
  baseball bat: {is_a: sports equipment}
  baseball glove: {is_a: sports equipment, synonyms: [mitt]}
  golf club: {is_a: sports equipment}
  hockey stick: {is_a: sports equipment}
  ski: {is_a: sports equipment, looks: [skis]}
  snowboard: {is_a: sports equipment}
  surfboard: {is_a: sports equipment}
  skateboard: {is_a: sports equipment}
  paddleboard: {is_a: sports equipment}
  ice skate: {is_a: sports equipment}
  roller skate: {is_a: sports equipment}
  frisbee: {is_a: sports equipment}
  dumbbell: {is_a: sports equipment}
  treadmill: {is_a: sports equipment}
  yoga mat: {is_a: sports equipment}
  fishing rod: {is_a: sports equipment}
  paddle: {is_a: sports equipment, synonyms: [oar]}
  goal: {is_a: sports equipment, looks: [football goal]}
  basketball hoop: {is_a: sports equipment}
  sports net: {is_a: sports equipment}
  trampoline: {is_a: sports equipment}
  soccer ball: {is_a: ball}
  tennis ball: {is_a: ball}
  golf ball: {is_a: ball}
  playing field:
    is_a: [sports ground, grass]
    synonyms: [pitch, sports field]
    looks: [grass sports pitch]
  tennis court: {is_a: sports ground}
  basketball court: {is_a: sports ground}
  golf course: {is_a: [sports ground, grass]}
  running track: {is_a: sports ground}
  ice rink: {is_a: sports ground}
  skate park: {is_a: sports ground}
  climbing wall: {is_a: sports ground}
  ball game: {kind: generalization, is_a: sport}
  winter sport: {kind: generalization, is_a: sport}
  water sport: {kind: generalization, is_a: sport}
  soccer:
    kind: derived
    is_a: ball game
    synonyms: [football]
    looks: [soccer match]
    when:
      - {all: [look, person], truth: 0.9}
      - {all: [person, soccer ball, grass], truth: 0.85}
  american football:
    kind: derived
    is_a: ball game
    looks: [American football game]
    when:
      - {all: [look, person], truth: 0.95}
  rugby:
    kind: derived
    is_a: ball game
    looks: [rugby match]
    when:
      - {all: [look, person], truth: 0.9}
  basketball:
    kind: derived
    is_a: ball game
    looks: [basketball game]
    when:
      - {all: [look], any: [person, ball, basketball hoop], truth: 0.95}
  baseball:
    kind: derived
    is_a: ball game
    looks: [baseball game]
    when:
      - {all: [look, person], truth: 0.95}
      - {all: [person, baseball bat], truth: 0.8}
  cricket:
    kind: derived
    is_a: ball game
    looks: [cricket match]
    when:
      - {all: [look, person], truth: 0.95}
  tennis:
    kind: derived
    is_a: ball game
    looks: [tennis match]
    when:
      - {all: [look], any: [person, tennis court], truth: 0.95}
      - {all: [person, racket, tennis court], truth: 0.95}
  table tennis:
    kind: derived
    is_a: ball game
    synonyms: [ping pong]
    looks: [table tennis game]
    when:
      - {all: [look], any: [person, table], truth: 0.95}
  volleyball:
    kind: derived
    is_a: ball game
    looks: [volleyball game]
    when:
      - {all: [look, person], truth: 0.95}
  golf:
    kind: derived
    is_a: ball game
    looks: [person playing golf]
    when:
      - {all: [look], any: [person, golf course], truth: 0.95}
      - {all: [person, golf club], truth: 0.85}
  ice hockey:
    kind: derived
    is_a: winter sport
    synonyms: [hockey]
    looks: [ice hockey game]
    when:
      - {all: [look, person], truth: 0.95}
  skiing:
    kind: derived
    is_a: winter sport
    synonyms: [skier]
    looks: [person skiing]
    when:
      - {all: [look, person, snow], truth: 0.95}
      - {all: [person, ski, snow], truth: 0.9}
  snowboarding:
    kind: derived
    is_a: winter sport
    synonyms: [snowboarder]
    looks: [person snowboarding]
    when:
      - {all: [look, person, snow], truth: 0.95}
      - {all: [person, snowboard, snow], truth: 0.9}
  ice skating:
    kind: derived
    is_a: winter sport
    looks: [people ice skating]
    when:
      - {all: [look, person], truth: 0.9}
  surfing:
    kind: derived
    is_a: water sport
    synonyms: [surfer]
    looks: [surfer riding a wave]
    when:
      - {all: [look], any: [person, surfboard], truth: 0.95}
      - {all: [person, surfboard, wave], truth: 0.9}
  swimming:
    kind: derived
    is_a: water sport
    synonyms: [swimmer]
    looks: [person swimming]
    when:
      - {all: [look, person, water], truth: 0.95}
  sailing:
    kind: derived
    is_a: water sport
    looks: [boat under sail]
    when:
      - {all: [look, boat], truth: 0.9}
  kayaking:
    kind: derived
    is_a: water sport
    synonyms: [canoeing]
    looks: [person paddling a kayak]
    when:
      - {all: [look, water], truth: 0.9}
      - {all: [person, water], any: [kayak, canoe], truth: 0.9}
  rowing:
    kind: derived
    is_a: water sport
    looks: [crew rowing a boat]
    when:
      - {all: [look, boat], truth: 0.9}
  scuba diving:
    kind: derived
    is_a: water sport
    synonyms: [diving, diver]
    looks: [scuba diver under water]
    when:
      - {all: [look], any: [person, water], truth: 0.95}
  windsurfing: {kind: derived, is_a: water sport, when: [{all: [look, water], truth: 0.9}]}
  cycling:
    kind: derived
    is_a: sport
    synonyms: [biking]
    looks: [people riding bicycles]
    when:
      - {all: [look, bicycle], truth: 0.95}
      - {all: [cyclist], truth: 0.95}
  running:
    kind: derived
    is_a: sport
    synonyms: [jogging, runner]
    looks: [people running a race]
    when:
      - {all: [look, person], truth: 0.9}
  climbing:
    kind: derived
    is_a: sport
    synonyms: [rock climbing, climber]
    looks: [person rock climbing]
    when:
      - {all: [look, person], truth: 0.95}
  skateboarding:
    kind: derived
    is_a: sport
    synonyms: [skateboarder]
    looks: [person skateboarding]
    when:
      - {all: [look, person], truth: 0.95}
      - {all: [person, skateboard], truth: 0.8}
  horse riding:
    kind: derived
    is_a: sport
    synonyms: [horseback riding]
    looks: [person riding a horse]
    when:
      - {all: [look, person, horse], truth: 0.95}
  motor racing:
    kind: derived
    is_a: sport
    synonyms: [motorsport]
    when:
      - {all: [look, motor vehicle], truth: 0.95}
      - {all: [race car, racetrack], truth: 0.9}
  boxing:
    kind: derived
    is_a: sport
    looks: [boxing match]
    when:
      - {all: [look, person], truth: 0.95}
  martial arts: {kind: derived, is_a: sport, when: [{all: [look, person], truth: 0.9}]}
  gymnastics: {kind: derived, is_a: sport, when: [{all: [look, person], truth: 0.9}]}
  yoga:
    kind: derived
    is_a: activity
    looks: [person doing yoga]
    when:
      - {all: [look, person], truth: 0.9}
  hiking:
    kind: derived
    is_a: [activity, outdoor]
    synonyms: [hiker, trekking]
    looks: [people hiking]
    when:
      - {all: [look, person], truth: 0.9}
      - {all: [person, backpack], any: [mountain, path], truth: 0.8}
  camping:
    kind: derived
    is_a: [activity, outdoor]
    synonyms: [campsite]
    looks: [campsite with tents]
    when:
      - {all: [look], any: [tent, camper van, caravan, campfire], truth: 0.95}
      - {all: [tent, grass], truth: 0.6}
  fishing:
    kind: derived
    is_a: activity
    synonyms: [angling]
    looks: [person fishing]
    when:
      - {all: [look, person], truth: 0.9}
      - {all: [person, fishing rod], truth: 0.9}
  dancing:
    kind: derived
    is_a: activity
    synonyms: [dance, dancer]
    looks: [people dancing]
    when:
      - {all: [look, person], truth: 0.9}
  cooking:
    kind: derived
    is_a: activity
    looks: [person cooking]
    when:
      - {all: [look], any: [person, cookware], truth: 0.85}
  reading:
    kind: derived
    is_a: activity
    looks: [person reading]
    when:
      - {all: [look, person], truth: 0.85}
  gardening:
    kind: derived
    is_a: activity
    looks: [person gardening]
    when:
      - {all: [look, person, vegetation], truth: 0.9}
