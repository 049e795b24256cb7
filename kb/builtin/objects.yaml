# Things that people make and carry.
concepts:
  device: {kind: generalization, synonyms: [electronics, gadget]}
  musical instrument: {kind: generalization, synonyms: [instrument]}
  tool: {kind: generalization}
  container: {kind: generalization}
  artwork: {kind: generalization, synonyms: [art]}
  decoration: {kind: generalization}
  toy: {}
  computer: {is_a: device}
  monitor: {is_a: device, looks: [computer monitor]}
  keyboard: {is_a: device, synonyms: [computer keyboard], looks: [computer keyboard]}
  computer mouse: {is_a: device}
  phone:
    is_a: device
    synonyms: [mobile phone, smartphone, cell phone, telephone]
    looks: [mobile phone]
  tablet: {is_a: device, looks: [tablet computer]}
  television: {is_a: device, synonyms: [tv]}
  camera: {is_a: device}
  headphones: {is_a: device}
  loudspeaker: {is_a: device, synonyms: [speaker]}
  microphone: {is_a: device}
  remote control: {is_a: device, synonyms: [remote]}
  game controller: {is_a: device}
  printer: {is_a: device}
  radio: {is_a: device}
  record player: {is_a: device, synonyms: [turntable]}
  circuit board: {is_a: device}
  robot: {is_a: device}
  projector screen: {is_a: device}
  laptop: {is_a: computer}
  guitar: {is_a: musical instrument}
  piano: {is_a: musical instrument}
  violin: {is_a: musical instrument}
  cello: {is_a: musical instrument}
  drum: {is_a: musical instrument}
  trumpet: {is_a: musical instrument}
  saxophone: {is_a: musical instrument}
  flute: {is_a: musical instrument}
  harp: {is_a: musical instrument}
  accordion: {is_a: musical instrument}
  hammer: {is_a: tool}
  screwdriver: {is_a: tool}
  wrench: {is_a: tool, synonyms: [spanner]}
  drill: {is_a: tool, looks: [power drill]}
  saw: {is_a: tool, looks: [hand saw]}
  axe: {is_a: tool, synonyms: [ax]}
  shovel: {is_a: tool, synonyms: [spade]}
  scissors: {is_a: tool}
  paintbrush: {is_a: tool}
  ladder: {is_a: tool}
  wheelbarrow: {is_a: tool}
  lawn mower: {is_a: tool}
  broom: {is_a: tool}
  watering can: {is_a: tool}
  bottle: {is_a: container}
  jar: {is_a: container}
  can: {is_a: container, synonyms: [tin], looks: [tin can]}
  box: {is_a: container, looks: [cardboard box]}
  basket: {is_a: container}
  bucket: {is_a: container}
  barrel: {is_a: container}
  crate: {is_a: container}
  vase: {is_a: container}
  flowerpot: {is_a: container}
  bag: {is_a: container}
  backpack: {is_a: bag, synonyms: [rucksack]}
  handbag: {is_a: bag, synonyms: [purse]}
  suitcase: {is_a: bag, synonyms: [luggage]}
  shopping bag: {is_a: bag}
  painting: {is_a: artwork}
  drawing: {is_a: artwork}
  sculpture: {is_a: artwork}
  mosaic: {is_a: artwork}
  pottery: {is_a: artwork}
  cartoon: {is_a: artwork, synonyms: [illustration]}
  statue: {is_a: sculpture}
  teddy bear: {is_a: toy, synonyms: [teddy, stuffed bear]}
  stuffed toy: {is_a: toy, synonyms: [soft toy, plush toy, stuffed animal]}
  doll: {is_a: toy}
  toy car: {is_a: toy}
  building blocks: {is_a: toy, synonyms: [lego], looks: [toy building blocks]}
  jigsaw puzzle: {is_a: toy, synonyms: [puzzle]}
  kite: {is_a: toy, looks: [toy kite]}
  figurine: {is_a: toy}
  balloon: {is_a: decoration, looks: [party balloons]}
  christmas ornament: {is_a: decoration, synonyms: [bauble]}
  string lights: {is_a: decoration, synonyms: [fairy lights]}
  wreath: {is_a: decoration}
  confetti: {is_a: decoration}
  bunting: {is_a: decoration, looks: [bunting flags]}
  easter egg: {is_a: decoration}
  umbrella: {synonyms: [parasol]}
  clock: {}
  candle: {}
  gift: {synonyms: [present], looks: [wrapped gift]}
  picture frame: {}
  key: {looks: [keys]}
  padlock: {}
  wallet: {}
  pen: {}
  pencil: {}
  rope: {}
  chain: {}
  cable: {looks: [electric cables]}
  pipe: {looks: [metal pipes]}
  machine: {synonyms: [machinery]}
  stroller: {synonyms: [pram, pushchair]}
  wheelchair: {}
  shopping cart: {synonyms: [shopping trolley]}
  cage: {}
  bird feeder: {}
  birdhouse: {}
  fish tank: {}
  fishing net: {}
  anchor: {looks: [ship's anchor]}
  bell: {}
  cross: {looks: [Christian cross]}
  globe: {}
  telescope: {}
  binoculars: {}
  tripod: {}
  trophy: {}
  medal: {}
  gun: {}
  sword: {}
  cannon: {}
  cigarette: {}
  medicine: {synonyms: [pill], looks: [pills]}
  cosmetics: {synonyms: [makeup]}
  toothbrush: {}
  yarn: {synonyms: [wool]}
  firewood: {}
  mannequin: {}
  board game: {}
  playing cards: {}
  chessboard: {}
  saddle: {}
  leash: {looks: [dog leash]}

  # Surfaces and backgrounds, so that no region has to pass for a thing
  background: {kind: generalization}
  wood: {looks: [wooden surface]}
  metal: {looks: [metal surface]}
  concrete: {looks: [concrete surface]}
  fabric: {synonyms: [cloth, textile]}
  tile: {looks: [tiles]}
  shadow: {looks: [shadow on the ground]}
  blurred background:
    is_a: background
    synonyms: [bokeh]
    looks: [blurred background, out-of-focus green background]
  plain background: {is_a: background, looks: [plain white background, plain coloured background]}
  dark background: {is_a: background, looks: [black background]}
