# Occasions.
concepts:
  event: {kind: generalization}
  celebration: {kind: generalization, is_a: event}
  wedding:
    kind: scene
    is_a: celebration
    when:
      - {all: [look], any: [person, wedding cake], truth: 0.95}
      - {all: [bride], truth: 0.85}
  party:
    kind: scene
    is_a: celebration
    looks: [people at a party]
    when:
      - {all: [look, person], truth: 0.85}
  birthday:
    kind: scene
    is_a: celebration
    synonyms: [birthday party]
    looks: [birthday party]
    when:
      - {all: [look], any: [cake, balloon, candle], truth: 0.95}
      - {all: [birthday cake], truth: 0.9}
      - {all: [cake, candle, person], truth: 0.85}
  christmas:
    kind: scene
    is_a: celebration
    synonyms: [xmas]
    looks: [Christmas celebration]
    when:
      - {all: [look], any: [decoration, gift, tree], truth: 0.95}
      - {any: [christmas tree, christmas ornament, santa claus], truth: 0.9}
  halloween:
    kind: scene
    is_a: celebration
    when:
      - {all: [look], any: [pumpkin, costume, person], truth: 0.9}
      - {all: [jack-o'-lantern], truth: 0.95}
  easter:
    kind: scene
    is_a: celebration
    looks: [Easter decorations]
    when:
      - {all: [look], any: [egg, rabbit, basket], truth: 0.9}
      - {all: [easter egg], truth: 0.9}
  graduation:
    kind: scene
    is_a: celebration
    looks: [graduation ceremony]
    when:
      - {all: [look, person], truth: 0.95}
      - {all: [person, graduation cap], truth: 0.9}
  carnival:
    kind: scene
    is_a: celebration
    looks: [carnival with costumes]
    when:
      - {all: [look, person], truth: 0.9}
  parade:
    kind: scene
    is_a: event
    synonyms: [procession]
    looks: [street parade]
    when:
      - {all: [look, person], truth: 0.9}
  concert:
    kind: scene
    is_a: event
    synonyms: [gig]
    looks: [live concert]
    when:
      - {all: [look], any: [person, stage], truth: 0.95}
      - {all: [stage, crowd, musical instrument], truth: 0.9}
  festival:
    kind: scene
    is_a: event
    looks: [outdoor festival]
    when:
      - {all: [look, crowd], truth: 0.9}
  protest:
    kind: scene
    is_a: event
    synonyms: [demonstration]
    looks: [protest march]
    when:
      - {all: [look, person], truth: 0.9}
  conference:
    kind: scene
    is_a: event
    synonyms: [lecture]
    looks: [speaker at a conference]
    when:
      - {all: [look, person], truth: 0.9}
  meeting:
    kind: scene
    is_a: event
    looks: [business meeting]
    when:
      - {all: [look, person], truth: 0.9}
  picnic:
    kind: scene
    is_a: [event, outdoor]
    when:
      - {all: [look], any: [food, blanket, basket], truth: 0.9}
  barbecue:
    kind: scene
    is_a: event
    synonyms: [bbq]
    when:
      - {all: [look], any: [grill, meat], truth: 0.95}
      - {all: [grill, meat], truth: 0.9}
  meal:
    kind: scene
    is_a: event
    looks: [meal served on a table]
    when:
      - {all: [look], any: [food, tableware], truth: 0.95}
      - {all: [look], truth: 0.85}
      - {all: [food, plate], truth: 0.55}
  breakfast: {kind: scene, is_a: meal, when: [{all: [look, food], truth: 0.9}]}
  dinner:
    kind: scene
    is_a: meal
    synonyms: [supper, dinner party]
    looks: []
    when:
      - {all: [at least 2 people, person next to table, food, tableware], truth: 0.85}
  commute:
    kind: scene
    is_a: event
    synonyms: [commuter, commuting, rush hour]
    looks: []
    when:
      - {all: [at least 2 people], any: [person next to bus, person next to train], truth: 0.8}
      - {all: [train station, at least 3 people], truth: 0.85}
  air show: {kind: scene, is_a: event, when: [{all: [look, aircraft], truth: 0.85}]}
  portrait:
    kind: scene
    looks: [portrait of a person]
    when:
      - {all: [look, at most 2 people], any: [person, face], truth: 0.95}
  selfie: {kind: scene, when: [{all: [look], any: [person, face], truth: 0.9}]}
  group photo:
    kind: scene
    looks: [group of people posing together]
    when:
      - {all: [look, person], truth: 0.7}
      - {all: [look, at least 3 people], truth: 1}
      - {all: [at least 4 people, no street, no sport], truth: 0.6}
  # The patches' colours give this its token.
  black and white: {kind: derived, synonyms: [monochrome, greyscale, grayscale, b&w], looks: []}
  still life:
    kind: scene
    looks: []
    when:
      - {all: [no people, no animals, table], any: [vase, fruit, flower], truth: 0.8}
  herd:
    kind: derived
    looks: []
    when:
      - any: [3+ cows, 3+ sheep, 3+ horses, 3+ elephants, 3+ zebras, 3+ giraffes]
        truth: 0.95
