# People, and what they wear.
concepts:
  person:
    synonyms: [human]
    looks: [person, people, person seen from behind]
    is_above: {ground: 0.8, floor: 0.9}
    is_below: {sky: 0.9}
  man: {is_a: person}
  woman: {is_a: person, synonyms: [lady]}
  child: {is_a: person, synonyms: [kid]}
  crowd: {is_a: person, looks: [crowd of people]}
  baby: {is_a: child, synonyms: [infant]}
  boy: {is_a: child}
  girl: {is_a: child}
  bride: {is_a: woman}

  # Roles are judged from the whole photo, so that they take no truth from man, woman or child.
  cyclist:
    kind: derived
    is_a: person
    when:
      - {all: [look, person, bicycle], truth: 0.95}
      - {all: [person on bicycle], truth: 0.8}
  motorcyclist:
    kind: derived
    synonyms: [biker]
    looks: []
    when:
      - {all: [person on motorcycle], truth: 0.85}
  rider:
    kind: derived
    synonyms: [horse rider, equestrian]
    looks: []
    when:
      - {all: [person on horse], truth: 0.85}
      - {all: [horse riding], truth: 0.95}
  dog walker:
    kind: derived
    looks: []
    when:
      - {all: [person next to dog, outdoor], truth: 0.75}
  musician:
    kind: derived
    is_a: person
    looks: [musician playing an instrument]
    when:
      - {all: [look, person], truth: 0.85}
      - {all: [person, musical instrument], truth: 0.8}
  police officer:
    kind: derived
    is_a: person
    synonyms: [policeman, police]
    when:
      - {all: [look, person], truth: 0.9}
  firefighter:
    kind: derived
    is_a: person
    synonyms: [fireman]
    when:
      - {all: [look, person], truth: 0.9}
  soldier: {kind: derived, is_a: person, when: [{all: [look, person], truth: 0.9}]}
  chef: {kind: derived, is_a: person, when: [{all: [look, person], truth: 0.9}]}
  doctor: {kind: derived, is_a: person, when: [{all: [look, person], truth: 0.85}]}
  construction worker: {kind: derived, is_a: person, when: [{all: [look, person], truth: 0.9}]}
  astronaut: {kind: derived, is_a: person, when: [{all: [look, person], truth: 0.95}]}
  santa claus:
    kind: derived
    is_a: person
    synonyms: [santa, father christmas]
    when:
      - {all: [look, person], truth: 0.95}

  # The body
  face: {looks: [human face], is_part_of: {person: 0.4}}
  hand: {looks: [human hand], is_part_of: {person: 0.4}}
  hair: {looks: [human hair], is_part_of: {person: 0.4}}
  arm: {looks: [human arm], is_part_of: {person: 0.4}}
  leg: {looks: [human legs], is_part_of: {person: 0.4}}
  foot: {looks: [human foot], is_part_of: {person: 0.4}}
  eye: {looks: [human eye], is_part_of: {person: 0.3}}
  beard: {is_part_of: {person: 0.4}}
  tattoo: {is_part_of: {person: 0.4}}

  # What is worn is a part, so that a shirt takes no truth from whoever wears it.
  clothing: {kind: generalization, synonyms: [clothes]}
  accessory: {kind: generalization}
  jewelry: {kind: generalization, is_a: accessory, synonyms: [jewellery]}
  shirt: {is_a: clothing, is_part_of: {person: 0.3}}
  t-shirt: {is_a: clothing, is_part_of: {person: 0.3}}
  sweater: {is_a: clothing, synonyms: [jumper], is_part_of: {person: 0.3}}
  jacket: {is_a: clothing, is_part_of: {person: 0.3}}
  coat: {is_a: clothing, is_part_of: {person: 0.3}}
  suit: {is_a: clothing, looks: [business suit], is_part_of: {person: 0.3}}
  dress: {is_a: clothing, is_part_of: {person: 0.3}}
  skirt: {is_a: clothing, is_part_of: {person: 0.3}}
  trousers: {is_a: clothing, synonyms: [pants], is_part_of: {person: 0.3}}
  shorts: {is_a: clothing, looks: [pair of shorts], is_part_of: {person: 0.3}}
  swimsuit: {is_a: clothing, synonyms: [swimwear], is_part_of: {person: 0.3}}
  uniform: {is_a: clothing, is_part_of: {person: 0.3}}
  costume: {is_a: clothing, is_part_of: {person: 0.3}}
  kimono: {is_a: clothing, is_part_of: {person: 0.3}}
  sari: {is_a: clothing, synonyms: [saree], is_part_of: {person: 0.3}}
  apron: {is_a: clothing, is_part_of: {person: 0.3}}
  hat: {is_a: clothing, is_part_of: {person: 0.3}}
  helmet: {is_a: clothing, is_part_of: {person: 0.3}}
  scarf: {is_a: clothing, is_part_of: {person: 0.3}}
  glove: {is_a: clothing, is_part_of: {person: 0.3}}
  tie: {is_a: clothing, synonyms: [necktie], looks: [necktie], is_part_of: {person: 0.3}}
  shoe: {is_a: clothing, synonyms: [footwear], is_part_of: {person: 0.3}}
  sock: {is_a: clothing, is_part_of: {person: 0.3}}
  life jacket: {is_a: clothing, is_part_of: {person: 0.3}}
  wedding dress: {is_a: dress, is_part_of: {person: 0.3}}
  jeans: {is_a: trousers, is_part_of: {person: 0.3}}
  cap: {is_a: hat, synonyms: [baseball cap], looks: [baseball cap], is_part_of: {person: 0.3}}
  graduation cap: {is_a: hat, synonyms: [mortarboard], is_part_of: {person: 0.3}}
  boot: {is_a: shoe, is_part_of: {person: 0.3}}
  sneaker: {is_a: shoe, synonyms: [trainers], is_part_of: {person: 0.3}}
  sandal: {is_a: shoe, is_part_of: {person: 0.3}}
  high heels: {is_a: shoe, is_part_of: {person: 0.3}}
  glasses:
    is_a: accessory
    synonyms: [eyeglasses, spectacles]
    looks: [eyeglasses]
    is_part_of: {person: 0.2}
  sunglasses: {is_a: accessory, is_part_of: {person: 0.2}}
  watch: {is_a: accessory, synonyms: [wristwatch], looks: [wristwatch], is_part_of: {person: 0.2}}
  mask: {is_a: accessory, looks: [face mask], is_part_of: {person: 0.2}}
  necklace: {is_a: jewelry, is_part_of: {person: 0.2}}
  ring: {is_a: jewelry, looks: [finger ring], is_part_of: {person: 0.2}}
  earring: {is_a: jewelry, is_part_of: {person: 0.2}}
  bracelet: {is_a: jewelry, is_part_of: {person: 0.2}}
