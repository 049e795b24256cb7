# Rooms, and what is in them.
concepts:
  floor:
    looks: [floor, wooden floor, tiled floor]
    has: [plain stretches]
    is_below: {wall: 0.95, table: 0.9}
  ceiling: {has: [plain stretches], is_above: {floor: 1}}
  carpet: {synonyms: [rug]}
  curtain: {}
  blinds: {looks: [window blinds]}
  mirror: {}
  fireplace: {}
  radiator: {}
  countertop: {synonyms: [worktop, counter], looks: [kitchen countertop]}
  pillow: {synonyms: [cushion]}
  blanket: {synonyms: [duvet]}
  towel: {}
  tablecloth: {}
  lamp: {}
  sink: {synonyms: [washbasin]}
  toilet: {}
  bathtub: {synonyms: [bath]}
  shower: {}
  tap: {synonyms: [faucet], looks: [water tap]}
  stage: {looks: [theatre stage]}
  altar: {}
  elevator: {synonyms: [lift]}
  furniture: {kind: generalization, on_top: {floor: 0.7}}
  appliance: {kind: generalization}
  tableware: {kind: generalization}
  cookware: {kind: generalization}
  chandelier: {is_a: lamp}
  lantern: {is_a: lamp}
  ceiling light: {is_a: lamp}
  table: {is_a: furniture}
  chair: {is_a: furniture}
  sofa: {is_a: furniture, synonyms: [couch]}
  bed: {is_a: furniture}
  shelf: {is_a: furniture}
  cabinet: {is_a: furniture, synonyms: [cupboard]}
  wardrobe: {is_a: furniture, synonyms: [closet]}
  chest of drawers: {is_a: furniture, synonyms: [dresser]}
  stool: {is_a: furniture}
  crib: {is_a: furniture, synonyms: [cot]}
  hammock: {is_a: furniture}
  pew: {is_a: furniture, looks: [church pews]}
  desk: {is_a: table}
  dining table: {is_a: table}
  coffee table: {is_a: table}
  picnic table: {is_a: table}
  armchair: {is_a: chair}
  office chair: {is_a: chair}
  deckchair: {is_a: chair, synonyms: [sun lounger]}
  high chair: {is_a: chair}
  bookshelf: {is_a: shelf, synonyms: [bookcase]}
  refrigerator: {is_a: appliance, synonyms: [fridge]}
  oven: {is_a: appliance}
  stove: {is_a: appliance, synonyms: [cooker, hob]}
  microwave: {is_a: appliance}
  dishwasher: {is_a: appliance}
  washing machine: {is_a: appliance}
  toaster: {is_a: appliance}
  kettle: {is_a: appliance}
  coffee machine: {is_a: appliance, synonyms: [coffee maker]}
  blender: {is_a: appliance}
  vacuum cleaner: {is_a: appliance}
  fan: {is_a: appliance, looks: [electric fan]}
  air conditioner: {is_a: appliance}
  sewing machine: {is_a: appliance}
  hair dryer: {is_a: appliance, synonyms: [hair drier]}
  plate: {is_a: tableware}
  bowl: {is_a: tableware}
  cup: {is_a: tableware, synonyms: [mug]}
  drinking glass: {is_a: tableware, synonyms: [glass]}
  teapot: {is_a: tableware}
  jug: {is_a: tableware, synonyms: [pitcher]}
  tray: {is_a: tableware}
  cutlery: {kind: generalization, is_a: tableware}
  wine glass: {is_a: drinking glass}
  fork: {is_a: cutlery}
  knife: {is_a: cutlery}
  spoon: {is_a: cutlery}
  chopsticks: {is_a: cutlery}
  pan: {is_a: cookware, synonyms: [frying pan], looks: [frying pan]}
  cooking pot: {is_a: cookware, synonyms: [pot, saucepan]}
  cutting board: {is_a: cookware, synonyms: [chopping board]}
  grill: {is_a: cookware, looks: [barbecue grill]}
  room: {kind: scene, is_a: indoor, looks: []}
