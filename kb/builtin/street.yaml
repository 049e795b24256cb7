# Roads and what stands along them.
concepts:
  road:
    looks: [road, asphalt road, road surface]
    has: [plain stretches]
    is_below: {sky: 0.97, building: 0.85}
    on_bottom: {car: 0.5}
  sidewalk:
    synonyms: [pavement]
    looks: [sidewalk, sidewalk along a street]
    is_below: {building: 0.9, sky: 0.97, person: 0.6}
  path: {synonyms: [trail, footpath], looks: [footpath]}
  parking lot: {synonyms: [car park]}
  railway track:
    synonyms: [tracks, railroad, railway, railroad track, train track]
    looks: [railway tracks]
  runway: {}
  platform: {looks: [railway platform]}
  paving: {looks: [paved ground]}
  highway: {is_a: road, synonyms: [motorway, freeway]}
  dirt road: {is_a: [road, open country]}
  country road: {is_a: road}
  intersection: {is_a: road, synonyms: [crossroads], looks: [road intersection]}
  racetrack: {is_a: road}
  driveway: {is_a: road}
  boardwalk: {is_a: path}
  bike lane: {is_a: path, synonyms: [cycle path]}
  cobblestone: {is_a: paving}
  crosswalk: {synonyms: [zebra crossing, pedestrian crossing], is_part_of: {road: 0.4}}
  road marking: {is_part_of: {road: 0.4}}
  curb: {synonyms: [kerb], is_part_of: {sidewalk: 0.4}}
  manhole: {is_part_of: {road: 0.3}}
  fence: {looks: [fence, wire fence, wooden fence], is_above: {ground: 0.8}, is_below: {sky: 0.9}}
  gate: {}
  railing: {synonyms: [handrail]}
  guardrail: {synonyms: [crash barrier]}
  pole: {synonyms: [post]}
  street light: {synonyms: [street lamp, lamppost]}
  traffic light: {synonyms: [traffic signal]}
  sign: {synonyms: [signboard]}
  power line: {looks: [overhead power lines]}
  bench: {}
  trash can: {synonyms: [bin, rubbish bin, garbage can]}
  fire hydrant: {synonyms: [hydrant]}
  mailbox: {synonyms: [postbox, letterbox]}
  phone box: {synonyms: [phone booth]}
  bus stop: {}
  parking meter: {}
  traffic cone: {}
  bollard: {}
  flag: {}
  graffiti: {}
  mural: {}
  market stall: {synonyms: [stall]}
  litter: {synonyms: [rubbish, garbage, trash]}
  rubble: {}
  shipping container: {}
  buoy: {}
  swing: {looks: [playground swing]}
  slide: {looks: [playground slide]}
  vending machine: {}
  barbed wire: {is_a: fence}
  utility pole: {is_a: pole, synonyms: [telegraph pole]}
  flagpole: {is_a: pole}
  traffic sign: {is_a: sign, synonyms: [road sign]}
  street sign: {is_a: sign}
  billboard: {is_a: sign}
  neon sign: {is_a: sign}
  shop sign: {is_a: sign}
  banner: {is_a: sign}
  stop sign: {is_a: traffic sign}
