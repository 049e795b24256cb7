# Buildings, their parts and other structures.
concepts:
  structure: {kind: generalization}
  building:
    is_a: structure
    looks: [building, building facade, city buildings]
    has: [roof, wall]
    is_below: {sky: 0.9}
    is_above: {road: 0.85}
  bridge: {is_a: structure}
  monument: {is_a: structure, synonyms: [memorial]}
  ruins: {is_a: structure, looks: [ancient ruins]}
  dam: {is_a: structure}
  pier: {is_a: structure, synonyms: [jetty, dock]}
  wind turbine: {is_a: structure}
  crane: {is_a: structure, synonyms: [construction crane], looks: [construction crane]}
  pylon: {is_a: structure, looks: [electricity pylon]}
  ferris wheel: {is_a: structure}
  roller coaster: {is_a: structure}
  carousel: {is_a: structure, synonyms: [merry-go-round]}
  tent: {is_a: structure}
  scaffolding: {is_a: structure}
  fountain: {is_a: structure}
  gazebo: {is_a: structure, synonyms: [pavilion]}
  ski lift: {is_a: structure, synonyms: [chairlift]}
  solar panel: {is_a: structure}
  antenna: {is_a: structure, synonyms: [satellite dish]}
  breakwater: {is_a: structure}
  tunnel: {is_a: structure}
  house: {is_a: building}
  apartment building: {is_a: building, synonyms: [block of flats]}
  skyscraper: {is_a: building, synonyms: [high-rise]}
  office building: {is_a: building}
  tower: {is_a: building}
  place of worship: {kind: generalization, is_a: building}
  castle: {is_a: building, synonyms: [fortress, fort]}
  palace: {is_a: building}
  barn: {is_a: building}
  shed: {is_a: building}
  hut: {is_a: building}
  greenhouse: {is_a: building}
  garage: {is_a: building}
  factory: {is_a: building}
  warehouse: {is_a: building}
  power station: {is_a: building, synonyms: [power plant]}
  windmill: {is_a: building}
  watermill: {is_a: building}
  stadium: {is_a: building, synonyms: [arena]}
  hotel: {is_a: building, looks: [hotel building]}
  school: {is_a: building, looks: [school building]}
  hospital: {is_a: building, looks: [hospital building]}
  town hall: {is_a: building, synonyms: [city hall]}
  shop: {is_a: building, synonyms: [store, storefront], looks: [shop front]}
  gas station: {is_a: building, synonyms: [petrol station]}
  kiosk: {is_a: building}
  observatory: {is_a: building}
  igloo: {is_a: building}
  cottage: {is_a: house}
  cabin: {is_a: house, synonyms: [log cabin], looks: [log cabin]}
  farmhouse: {is_a: house}
  mansion: {is_a: house, synonyms: [villa]}
  chalet: {is_a: house}
  townhouse: {is_a: house, synonyms: [terraced house]}
  lighthouse: {is_a: tower}
  clock tower: {is_a: tower}
  bell tower: {is_a: tower}
  water tower: {is_a: tower}
  minaret: {is_a: tower}
  silo: {is_a: tower}
  church: {is_a: place of worship}
  mosque: {is_a: place of worship}
  temple: {is_a: place of worship}
  synagogue: {is_a: place of worship}
  monastery: {is_a: place of worship, synonyms: [abbey]}
  shrine: {is_a: place of worship}
  cathedral: {is_a: church}
  chapel: {is_a: church}
  pagoda: {is_a: temple}
  suspension bridge: {is_a: bridge}
  footbridge: {is_a: bridge}
  viaduct: {is_a: bridge}
  overpass: {is_a: bridge, synonyms: [flyover]}
  pyramid: {is_a: monument}
  obelisk: {is_a: monument}
  triumphal arch: {is_a: monument}
  gravestone: {is_a: monument, synonyms: [tombstone, grave]}

  # Parts
  window:
    looks: [window, windows of a building]
    is_part_of: {building: 0.35}
    is_above: {door: 0.7}
    is_below: {roof: 0.9}
  door: {synonyms: [doorway], is_part_of: {building: 0.3}}
  balcony: {is_part_of: {building: 0.4}}
  roof: {synonyms: [rooftop], is_part_of: {building: 0.4}}
  chimney: {is_part_of: {building: 0.4}}
  dome: {is_part_of: {building: 0.4}}
  spire: {synonyms: [steeple], is_part_of: {church: 0.4}}
  column: {synonyms: [pillar], is_part_of: {building: 0.3}}
  arch: {synonyms: [archway], is_part_of: {building: 0.3}}
  awning: {is_part_of: {building: 0.3}}
  porch: {synonyms: [veranda], is_part_of: {house: 0.4}}
  shutter: {looks: [window shutters], is_part_of: {building: 0.3}}
  wall: {looks: [wall, plain wall], has: [plain stretches], is_part_of: {building: 0.2}}
  stairs: {synonyms: [staircase, steps, stairway], is_part_of: {building: 0.2}}
  patio: {synonyms: [terrace], is_part_of: {building: 0.2}}
  stained glass: {is_a: window}
  shop window: {is_a: window}
  brick wall: {is_a: wall}
  stone wall: {is_a: wall}
  escalator: {is_a: stairs}
