# Land and water.
concepts:
  water: {looks: [water, water surface], has: [plain stretches], is_below: {sky: 0.97}}
  mountain:
    looks: [mountain, distant mountains, rocky mountain slope]
    is_below: {sky: 0.97}
    is_above: {lake: 0.9, field: 0.9}
  rock: {synonyms: [stone], looks: [rock, rocks], is_below: {sky: 0.95}}
  ground: {looks: [ground, bare ground], has: [plain stretches], is_below: {sky: 0.97}}
  field: {is_a: open country, looks: [field, open field], has: [plain stretches], is_below: {sky: 0.95}}
  hill: {synonyms: [hillside], looks: [hill, rolling hills]}
  snow: {looks: [snow, snow-covered ground], has: [plain stretches]}
  ice: {}
  island: {}
  valley: {}
  cave: {synonyms: [cavern]}
  geyser: {}
  lava: {}
  fire: {synonyms: [flame]}
  smoke: {}
  open country: {kind: generalization}
  sea:
    is_a: water
    synonyms: [ocean]
    looks: [sea, ocean, open sea to the horizon]
    is_part_of: {beach: 0.3}
    is_below: {sky: 0.98}
    is_above: {sand: 0.8}
  lake: {is_a: water}
  river: {is_a: water, is_below: {sky: 0.97}, is_part_of: {savanna: 0.05}}
  waterfall: {is_a: water}
  pond: {is_a: water}
  canal: {is_a: water}
  puddle: {is_a: water}
  swimming pool: {is_a: water, synonyms: [pool]}
  marsh: {is_a: water, synonyms: [swamp, wetland]}
  hot spring: {is_a: water}
  waterhole: {is_a: [water, open country], synonyms: [watering hole]}
  stream: {is_a: river, synonyms: [creek, brook], looks: [small stream]}
  rapids: {is_a: river, looks: [river rapids]}
  fjord: {is_a: sea}
  lagoon: {is_a: sea}
  wave: {synonyms: [surf], looks: [breaking wave], is_part_of: {sea: 0.4, lake: 0.1}}
  shore: {synonyms: [shoreline], is_part_of: {coast: 0.3}}
  riverbank: {is_part_of: {river: 0.3}}
  coral reef: {synonyms: [reef]}
  seabed: {synonyms: [sea floor]}
  snowy mountain: {is_a: mountain, looks: [snow-capped mountain]}
  volcano: {is_a: mountain}
  mountain peak: {is_a: mountain, synonyms: [summit, peak]}
  mountain range: {is_a: mountain}
  cliff: {is_a: rock}
  boulder: {is_a: rock}
  pebble: {is_a: rock, looks: [pebbles]}
  rock formation: {is_a: rock}
  canyon: {is_a: rock, synonyms: [gorge]}
  rock arch: {is_a: rock}
  stalactite: {is_a: rock}
  sand:
    is_a: ground
    looks: [sand, sandy beach]
    is_part_of: {beach: 0.3, desert: 0.2}
    is_below: {sky: 0.97}
  dirt: {is_a: [ground, open country], synonyms: [soil], looks: [dirt, dry dusty earth]}
  mud: {is_a: [ground, open country]}
  gravel: {is_a: ground}
  forest floor: {is_a: ground}
  salt flat: {is_a: ground}
  dune: {is_a: sand, synonyms: [sand dune], looks: [sand dunes]}
  sandcastle: {is_a: sand}
  meadow: {is_a: [field, grass], synonyms: [pasture]}
  grassland: {is_a: [field, grass], synonyms: [prairie, plain], looks: [grassy plain]}
  farmland: {is_a: field, synonyms: [cropland], looks: [field of crops]}
  ploughed field: {is_a: field, synonyms: [plowed field]}
  moor: {is_a: field, synonyms: [moorland, heath], looks: [moorland]}
  tundra: {is_a: field}
  vineyard: {is_a: farmland}
  rice field: {is_a: farmland, synonyms: [rice paddy, rice terrace]}
  wheat field: {is_a: farmland}
  cornfield: {is_a: farmland}
  glacier: {is_a: ice}
  iceberg: {is_a: ice}
  icicle: {is_a: ice}
  frost: {is_a: ice}
  snowman: {is_a: snow}
  ski slope: {is_a: snow, synonyms: [piste]}
  campfire: {is_a: fire}
