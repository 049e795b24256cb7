# Vehicles on land, on water and in the air.
concepts:
  vehicle: {kind: generalization, can: [move]}
  motor vehicle: {kind: generalization, is_a: vehicle, has: [wheel, engine], cannot: [fly]}
  bicycle: {is_a: vehicle, synonyms: [bike], has: [wheel], lacks: [engine], is_on: {road: 0.5}}
  train: {is_a: vehicle, is_on: {railway track: 0.85}, on_top: {railway track: 0.8}}
  tram: {is_a: vehicle, synonyms: [streetcar]}
  boat:
    is_a: vehicle
    synonyms: [watercraft, vessel]
    can: [float]
    is_on: {water: 0.9}
    on_top: {water: 0.85}
  aircraft: {kind: generalization, is_a: vehicle, can: [fly], has: [engine]}
  carriage: {is_a: vehicle, looks: [horse-drawn carriage]}
  cart: {is_a: vehicle}
  rickshaw: {is_a: vehicle, synonyms: [tuk-tuk]}
  cable car: {is_a: vehicle, synonyms: [gondola lift]}
  sled: {is_a: vehicle, synonyms: [sledge, sleigh]}
  kick scooter: {is_a: vehicle, synonyms: [e-scooter]}
  trailer: {is_a: vehicle, looks: [vehicle trailer]}
  caravan: {is_a: vehicle, looks: [caravan trailer]}
  rocket: {is_a: vehicle, looks: [space rocket]}
  car:
    is_below: {building: 0.85, sky: 0.95}
    is_a: motor vehicle
    synonyms: [automobile]
    looks: [car, parked cars]
    is_on: {road: 0.8}
    on_top: {road: 0.75}
  truck: {is_a: motor vehicle, synonyms: [lorry]}
  van: {is_a: motor vehicle}
  bus: {is_a: motor vehicle, is_on: {road: 0.9}, on_top: {road: 0.85}}
  motorcycle: {is_a: motor vehicle, synonyms: [motorbike]}
  tractor: {is_a: motor vehicle}
  combine harvester: {is_a: motor vehicle}
  excavator: {is_a: motor vehicle, synonyms: [digger]}
  bulldozer: {is_a: motor vehicle}
  forklift: {is_a: motor vehicle}
  ambulance: {is_a: motor vehicle}
  camper van: {is_a: motor vehicle, synonyms: [motorhome, rv]}
  snowmobile: {is_a: motor vehicle, lacks: [wheel]}
  quad bike: {is_a: motor vehicle, synonyms: [atv]}
  golf cart: {is_a: motor vehicle}
  military tank: {is_a: motor vehicle, synonyms: [tank]}
  taxi: {is_a: car, synonyms: [cab]}
  police car: {is_a: car}
  sports car: {is_a: car}
  race car: {is_a: car, synonyms: [racing car]}
  vintage car: {is_a: car, synonyms: [classic car]}
  suv: {is_a: car}
  jeep: {is_a: car, looks: [off-road jeep]}
  convertible: {is_a: car, looks: [convertible car]}
  limousine: {is_a: car}
  pickup truck: {is_a: truck, synonyms: [pickup]}
  fire engine: {is_a: truck, synonyms: [fire truck]}
  garbage truck: {is_a: truck}
  semi-trailer truck: {is_a: truck}
  food truck: {is_a: truck}
  school bus: {is_a: bus}
  double-decker bus: {is_a: bus}
  scooter: {is_a: motorcycle, synonyms: [moped], looks: [motor scooter]}
  mountain bike: {is_a: bicycle}
  steam train: {is_a: train, synonyms: [steam locomotive]}
  freight train: {is_a: train}
  high-speed train: {is_a: train}
  subway train: {is_a: train}
  sailboat: {is_a: boat, synonyms: [sailing boat]}
  ship: {is_a: boat}
  yacht: {is_a: boat}
  motorboat: {is_a: boat, synonyms: [speedboat]}
  fishing boat: {is_a: boat}
  rowing boat: {is_a: boat, synonyms: [rowboat]}
  canoe: {is_a: boat}
  kayak: {is_a: boat}
  raft: {is_a: boat}
  gondola: {is_a: boat, looks: [Venetian gondola]}
  barge: {is_a: boat}
  houseboat: {is_a: boat}
  jet ski: {is_a: boat}
  submarine: {is_a: boat}
  cruise ship: {is_a: ship}
  ferry: {is_a: ship}
  cargo ship: {is_a: ship}
  warship: {is_a: ship}
  tall ship: {is_a: ship}
  shipwreck: {is_a: ship, cannot: [float, move]}
  airplane:
    is_a: aircraft
    synonyms: [plane, aeroplane]
    has: [wings]
    is_on: {sky: 0.89, cloud: 0.3, runway: 0.3, grass: 0.2, road: 0.1, tree: 0.15}
  helicopter: {is_a: aircraft}
  hot air balloon: {is_a: aircraft, lacks: [engine]}
  glider: {is_a: aircraft, lacks: [engine]}
  drone: {is_a: aircraft}
  airship: {is_a: aircraft, synonyms: [blimp]}
  paraglider: {is_a: aircraft, lacks: [engine]}
  parachute: {is_a: aircraft, lacks: [engine]}
  airliner: {is_a: airplane}
  fighter jet: {is_a: airplane}
  biplane: {is_a: airplane}
  seaplane: {is_a: airplane}

  # Parts
  wheel: {synonyms: [tire, tyre], looks: [vehicle wheel], is_part_of: {car: 0.3}}
  headlight: {is_part_of: {car: 0.3}}
  license plate: {synonyms: [number plate, licence plate], is_part_of: {car: 0.4}}
  windshield: {synonyms: [windscreen], is_part_of: {car: 0.3}}
  steering wheel: {}
  dashboard: {looks: [car dashboard]}
  engine: {}
  locomotive: {is_part_of: {train: 0.4}}
  wagon: {synonyms: [railway carriage, railcar], looks: [railway wagon], is_part_of: {train: 0.4}}
  sail: {looks: [boat sail], is_part_of: {sailboat: 0.4}}
  mast: {looks: [boat mast], is_part_of: {boat: 0.3}}
  airplane wing: {is_part_of: {airplane: 0.4}}
  cockpit: {is_part_of: {airplane: 0.3}}
