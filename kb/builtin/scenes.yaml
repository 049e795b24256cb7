# Places, seasons, weather and times of day.
concepts:
  indoor:
    kind: scene
    synonyms: [inside, interior]
    looks: []
    when:
      - {all: [ceiling], truth: 0.9}
      - {any: [sofa, bed, carpet, curtain, appliance, cabinet, bookshelf, desk, toilet, bathtub, television], truth: 0.85}
      - {all: [floor, wall], truth: 0.85}
      - {all: [floor, furniture], truth: 0.85}
  outdoor:
    kind: scene
    synonyms: [outside]
    looks: []
    when:
      - {any: [sky, cloud, mountain, sea, lake, river, field, hill, road, sidewalk], truth: 0.97}
      - {any: [grass, snow, sand, bush, dirt], truth: 0.92}
      - {all: [tree], truth: 0.85}
      - {all: [building], truth: 0.6}
  landscape: {kind: scene, is_a: outdoor, synonyms: [scenery], looks: []}
  safari:
    kind: scene
    is_a: outdoor
    looks: []
    when:
      - {all: [savanna animal, savanna], truth: 0.95}
      - {all: [savanna animal, open country], truth: 0.85}

  # Nature
  savanna:
    kind: scene
    is_a: landscape
    synonyms: [savannah]
    looks: [the African savanna]
    is_part_of: {safari: 0.3}
    when:
      - {all: [look], any: [open country, tree], truth: 0.95}
      - {all: [look, savanna animal], truth: 0.8}
      - {all: [acacia, dry grass], truth: 0.85}
      - {all: [savanna animal, dry grass], truth: 0.8}
  beach:
    kind: scene
    is_a: coast
    synonyms: [seaside]
    when:
      - {all: [look, sand], truth: 1}
      - {all: [look], any: [sea, wave, pebble], truth: 0.9}
      - {all: [sand], any: [sea, wave], truth: 0.85}
  coast:
    kind: scene
    is_a: landscape
    synonyms: [coastline, seashore]
    looks: [rocky coast]
    when:
      - {all: [look], any: [sea, wave, shore], truth: 0.95}
      - {all: [sea], any: [cliff, rock, shore, lighthouse], truth: 0.85}
  seascape:
    kind: scene
    is_a: landscape
    looks: [view of the open sea]
    when:
      - {all: [look], any: [sea, wave], truth: 0.95}
  mountain view:
    kind: scene
    is_a: landscape
    synonyms: [mountain landscape]
    looks: [mountain landscape]
    when:
      - {all: [look, mountain], truth: 1}
      - {all: [mountain, sky], truth: 0.45}
  forest:
    kind: scene
    is_a: landscape
    synonyms: [woods, woodland]
    when:
      - {all: [look], any: [tree, tree trunk], truth: 1}
      - {all: [tree, forest floor], truth: 0.9}
  jungle:
    kind: scene
    is_a: forest
    synonyms: [rainforest]
    looks: [tropical jungle]
    when:
      - {all: [look, vegetation], truth: 0.95}
  desert:
    kind: scene
    is_a: landscape
    looks: [desert landscape]
    when:
      - {all: [look], any: [sand, ground, rock, cactus], truth: 0.95}
      - {all: [dune], truth: 0.75}
  countryside:
    kind: scene
    is_a: landscape
    synonyms: [rural]
    looks: [countryside with fields]
    when:
      - {all: [look], any: [field, grass, hill], truth: 0.95}
      - {all: [sky], any: [farmland, meadow], truth: 0.8}
  lakeside:
    kind: scene
    is_a: landscape
    looks: [lake landscape]
    when:
      - {all: [look, water], truth: 0.9}
  riverside:
    kind: scene
    is_a: landscape
    looks: [river landscape]
    when:
      - {all: [look, water], truth: 0.9}
  arctic:
    kind: scene
    is_a: landscape
    synonyms: [polar]
    looks: [icy polar landscape]
    when:
      - {all: [look], any: [ice, snow], truth: 0.9}
      - {all: [iceberg], truth: 0.85}
      - {all: [polar bear], any: [snow, ice], truth: 0.85}
  underwater:
    kind: scene
    looks: [underwater scene]
    when:
      - {all: [look], any: [water, fish, sea animal, coral reef, seabed], truth: 0.95}
      - {any: [coral reef, seabed], truth: 0.9}
  farm:
    kind: scene
    is_a: outdoor
    synonyms: [farmyard]
    when:
      - {all: [look], any: [farm animal, barn, tractor, farmland, hay], truth: 0.95}
      - {all: [barn], any: [farm animal, tractor], truth: 0.9}
  orchard: {kind: scene, is_a: outdoor, when: [{all: [look, tree], truth: 0.9}]}
  garden:
    kind: scene
    is_a: outdoor
    synonyms: [backyard]
    when:
      - {all: [look], any: [plant, grass], truth: 0.95}
      - {all: [flower bed, lawn], truth: 0.8}
  park:
    kind: scene
    is_a: outdoor
    looks: [city park]
    when:
      - {all: [look], any: [tree, grass], truth: 0.9}
      - {all: [bench, lawn, tree], truth: 0.8}
  zoo:
    kind: scene
    looks: [animal in a zoo enclosure]
    when:
      - {all: [look, wild animal], truth: 0.85}
      - {all: [wild animal, cage], truth: 0.7}
  aerial view:
    kind: scene
    looks: [aerial view from high above]
    when:
      - {all: [look], any: [building, field, water, road, tree, mountain], truth: 0.95}
  close-up:
    kind: scene
    synonyms: [macro]
    looks: [macro close-up]
    when:
      - {all: [look], any: [flower, insect, leaf, spider, raindrop], truth: 0.9}

  # Towns
  city:
    kind: scene
    is_a: outdoor
    synonyms: [urban]
    when:
      - {all: [look, building], truth: 0.95}
      - {all: [skyscraper], truth: 0.9}
  skyline:
    kind: scene
    is_a: city
    synonyms: [cityscape]
    looks: [city skyline]
    when:
      - {all: [look, building], truth: 0.95}
  street:
    kind: scene
    is_a: outdoor
    synonyms: [street scene]
    looks: [city street]
    when:
      - {all: [look], any: [road, building, sidewalk], truth: 0.95}
      - {all: [road, building], any: [sidewalk, car], truth: 0.85}
  empty street:
    kind: scene
    is_a: street
    synonyms: [deserted street]
    looks: []
    when:
      - {all: [street, no people, no vehicles], truth: 1}
  busy street:
    kind: scene
    is_a: street
    looks: []
    when:
      - {all: [street], any: [at least 5 people, at least 5 vehicles], truth: 1}
  alley:
    kind: scene
    is_a: street
    looks: [narrow alley]
    when:
      - {all: [look], any: [building, wall], truth: 0.95}
  town square:
    kind: scene
    is_a: outdoor
    synonyms: [plaza]
    when:
      - {all: [look], any: [building, paving], truth: 0.9}
  village: {kind: scene, is_a: outdoor, when: [{all: [look, building], truth: 0.9}]}
  suburb:
    kind: scene
    is_a: outdoor
    looks: [suburban houses]
    when:
      - {all: [look, house], truth: 0.9}
  traffic:
    kind: scene
    is_a: outdoor
    looks: [traffic on a road]
    when:
      - {all: [look, motor vehicle], truth: 0.95}
      - {all: [highway, motor vehicle], truth: 0.7}
      - {all: [road, at least 4 motor vehicles], truth: 0.85}
  open road:
    kind: scene
    is_a: outdoor
    looks: [open road seen by a driver]
    when:
      - {all: [look, road], truth: 0.95}
  harbor:
    kind: scene
    is_a: outdoor
    synonyms: [harbour, port, marina]
    looks: [harbour with boats]
    when:
      - {all: [look, boat], truth: 0.95}
      - {all: [boat, pier], truth: 0.85}
  airport:
    kind: scene
    when:
      - {all: [look], any: [airplane, runway, person, building], truth: 0.9}
      - {all: [airliner, runway], truth: 0.9}
  train station:
    kind: scene
    synonyms: [railway station, station]
    when:
      - {all: [look], any: [train, platform, railway track, building], truth: 0.95}
      - {all: [train, platform], truth: 0.9}
  market:
    kind: scene
    looks: [market with stalls]
    when:
      - {all: [look], any: [market stall, food, person], truth: 0.95}
      - {all: [market stall], truth: 0.8}
  construction site:
    kind: scene
    is_a: outdoor
    synonyms: [building site]
    when:
      - {all: [look], any: [crane, scaffolding, excavator, building, dirt], truth: 0.95}
  industrial area:
    kind: scene
    is_a: outdoor
    looks: [industrial plant]
    when:
      - {all: [look], any: [factory, chimney, pipe, building], truth: 0.9}
  playground:
    kind: scene
    is_a: outdoor
    when:
      - {all: [look], any: [swing, slide, child], truth: 0.95}
      - {all: [swing, slide], truth: 0.9}
  amusement park:
    kind: scene
    is_a: outdoor
    synonyms: [funfair, theme park]
    when:
      - {all: [look], any: [ferris wheel, roller coaster, carousel, person], truth: 0.95}
      - {all: [roller coaster], truth: 0.9}
  cemetery:
    kind: scene
    is_a: outdoor
    synonyms: [graveyard]
    when:
      - {all: [look], any: [monument, cross], truth: 0.95}
      - {all: [gravestone], truth: 0.85}
  ski resort:
    kind: scene
    is_a: outdoor
    when:
      - {all: [look, snow], truth: 0.9}
      - {all: [ski lift, snow], truth: 0.9}

  # Indoors
  kitchen:
    kind: scene
    is_a: room
    when:
      - {all: [look], any: [appliance, cabinet, countertop, sink], truth: 1}
      - {all: [look], truth: 0.8}
      - {all: [stove], any: [cabinet, countertop], truth: 0.6}
      - {all: [oven], any: [cabinet, countertop], truth: 0.6}
  living room:
    kind: scene
    is_a: room
    synonyms: [lounge, sitting room]
    when:
      - {all: [look], any: [furniture, television, fireplace], truth: 0.95}
      - {all: [sofa], any: [television, coffee table], truth: 0.85}
  bedroom:
    kind: scene
    is_a: room
    when:
      - {all: [look], any: [bed, crib, pillow], truth: 1}
      - {all: [bed], any: [lamp, curtain, wardrobe], truth: 0.85}
  bathroom:
    kind: scene
    is_a: room
    synonyms: [restroom]
    when:
      - {all: [look], any: [sink, toilet, bathtub, shower, mirror], truth: 1}
      - {any: [toilet, bathtub], truth: 0.75}
  dining room: {kind: scene, is_a: room, when: [{all: [look], any: [table, chair], truth: 0.95}]}
  office:
    kind: scene
    is_a: room
    looks: [office interior]
    when:
      - {all: [look], any: [table, computer, monitor, chair], truth: 0.95}
      - {all: [desk, monitor, office chair], truth: 0.9}
  classroom:
    kind: scene
    is_a: room
    when:
      - {all: [look], any: [table, chair, person, blackboard], truth: 0.95}
  corridor:
    kind: scene
    is_a: indoor
    synonyms: [hallway]
    when:
      - {all: [look], any: [floor, wall, door], truth: 0.95}
  lobby:
    kind: scene
    is_a: room
    looks: [hotel lobby]
    when:
      - {all: [look], any: [floor, furniture], truth: 0.9}
  workshop:
    kind: scene
    is_a: room
    when:
      - {all: [look], any: [tool, machine, table], truth: 0.9}
  laboratory:
    kind: scene
    is_a: room
    synonyms: [lab]
    when:
      - {all: [look], any: [table, machine, person, bottle], truth: 0.9}
  hospital room: {kind: scene, is_a: room, when: [{all: [look], any: [bed, person], truth: 0.9}]}
  gym:
    kind: scene
    is_a: indoor
    when:
      - {all: [look], any: [sports equipment, person, machine], truth: 0.95}
  library:
    kind: scene
    is_a: indoor
    looks: [library interior]
    when:
      - {all: [look], any: [shelf, book], truth: 0.95}
  museum:
    kind: scene
    is_a: indoor
    synonyms: [gallery]
    looks: [museum gallery]
    when:
      - {all: [look], any: [artwork, wall], truth: 0.9}
  restaurant:
    kind: scene
    looks: [restaurant interior]
    when:
      - {all: [look], any: [table, chair, person], truth: 0.9}
  cafe:
    kind: scene
    synonyms: [coffee shop]
    when:
      - {all: [look], any: [table, chair, coffee, countertop], truth: 0.9}
  bar:
    kind: scene
    is_a: indoor
    synonyms: [pub]
    looks: [bar interior]
    when:
      - {all: [look], any: [bottle, drink, countertop, person], truth: 0.9}
  supermarket:
    kind: scene
    is_a: indoor
    synonyms: [grocery store]
    when:
      - {all: [look], any: [shelf, food, shopping cart], truth: 0.95}
  shopping mall:
    kind: scene
    is_a: indoor
    synonyms: [mall, shopping centre, shopping center]
    when:
      - {all: [look], any: [shop, floor, person], truth: 0.9}
  theater:
    kind: scene
    is_a: indoor
    synonyms: [theatre, auditorium]
    looks: [theatre auditorium]
    when:
      - {all: [look], any: [stage, chair, person], truth: 0.9}
  church interior:
    kind: scene
    is_a: indoor
    when:
      - {all: [look], any: [altar, pew, column, arch, stained glass], truth: 0.95}
      - {all: [altar, pew], truth: 0.9}
  aquarium:
    kind: scene
    is_a: indoor
    looks: [public aquarium]
    when:
      - {all: [look], any: [fish, sea animal, fish tank], truth: 0.85}
  car interior:
    kind: scene
    when:
      - {all: [look], any: [steering wheel, dashboard, person, car], truth: 0.95}
      - {all: [steering wheel, dashboard], truth: 0.9}

  # Seasons, weather and times of day
  season: {kind: generalization}
  weather: {kind: generalization}
  winter:
    kind: derived
    is_a: season
    synonyms: [wintertime]
    looks: [snowy winter day]
    when:
      - {all: [look], any: [snow, ice, bare tree], truth: 0.95}
      - {all: [snow], truth: 0.8}
      - {any: [snowman, frost, winter sport], truth: 0.85}
  spring:
    kind: derived
    is_a: season
    synonyms: [springtime]
    looks: [blossom in spring]
    when:
      - {all: [look], any: [flower, tree], truth: 0.85}
      - {any: [blossoming tree, daffodil, crocus, tulip], truth: 0.85}
  summer:
    kind: derived
    is_a: season
    synonyms: [summertime]
    looks: [hot summer day]
    when:
      - {all: [look], any: [vegetation, water, sand], truth: 0.8}
      - {all: [beach, swimsuit], truth: 0.9}
      - {any: [sunflower, lavender], truth: 0.7}
  autumn:
    kind: derived
    is_a: season
    synonyms: [fall]
    looks: [autumn colours]
    when:
      - {all: [look], any: [tree, leaf], truth: 0.95}
      - {any: [autumn tree, autumn leaves], truth: 0.9}
  sunny:
    kind: derived
    is_a: weather
    synonyms: [sunshine]
    looks: []
    when:
      - {all: [blue sky], truth: 0.85}
      - {all: [sunbeam], truth: 0.85}
  cloudy:
    kind: derived
    is_a: weather
    looks: []
    when:
      - {any: [overcast sky, storm cloud], truth: 0.95}
      - {all: [cloud], truth: 0.7}
  rainy:
    kind: derived
    is_a: weather
    looks: [rainy day]
    when:
      - {all: [look], any: [rain, umbrella, puddle, raindrop, road], truth: 0.9}
      - {all: [rain], truth: 0.9}
  foggy:
    kind: derived
    is_a: weather
    synonyms: [misty]
    looks: [foggy landscape]
    when:
      - {all: [look], any: [fog, tree, sky], truth: 0.9}
      - {all: [fog], truth: 0.9}
  storm:
    kind: derived
    is_a: weather
    synonyms: [stormy, thunderstorm]
    when:
      - {all: [look], any: [cloud, sky, wave], truth: 0.9}
      - {any: [lightning, tornado], truth: 0.95}
      - {all: [storm cloud], truth: 0.75}
  flood:
    kind: derived
    is_a: outdoor
    looks: [flooded street]
    when:
      - {all: [look, water], truth: 0.85}
  day:
    kind: derived
    synonyms: [daytime, daylight]
    looks: []
    when:
      - {all: [blue sky], truth: 0.97}
      - {all: [overcast sky], truth: 0.9}
  night:
    kind: derived
    synonyms: [nighttime]
    looks: [scene at night]
    when:
      - {all: [look], any: [night sky, street light, building, moon, dark background], truth: 0.95}
      - {any: [night sky, fireworks], truth: 0.95}
  sunset:
    kind: derived
    is_a: outdoor
    synonyms: [sunrise, sundown]
    when:
      - {all: [look], any: [sky, sun, cloud], truth: 1}
      - {all: [sunset sky], truth: 0.9}
  twilight:
    kind: derived
    is_a: outdoor
    synonyms: [dusk, dawn]
    looks: [blue hour at dusk]
    when:
      - {all: [look, sky], truth: 0.85}

contradictions:
  - [indoor, outdoor]
  - [day, night]
  - [winter, summer]
  - [summer, autumn]
  - [spring, autumn]
  - [desert, jungle]
  - [arctic, savanna]
  - [arctic, jungle]
  - [safari, indoor]
  - [safari, zoo]
  - [safari, underwater]
