# Trees, grass, flowers and other growth.
concepts:
  # As in everyday speech, "plant" means the smaller ones. "vegetation" takes in trees and grass too.
  vegetation: {kind: generalization, synonyms: [greenery, flora]}
  mushroom: {synonyms: [fungus, toadstool]}
  lichen: {}
  tree:
    is_a: vegetation
    looks: [tree, trees, dense forest trees]
    is_part_of: {savanna: 0.1, forest: 0.3}
    has: [leaf, branch]
    is_below: {sky: 0.85}
    is_above: {grass: 0.85}
  grass:
    is_a: [vegetation, open country]
    looks: [grass, green grass]
    has: [plain stretches]
    is_part_of: {savanna: 0.15}
    is_below: {sky: 0.9}
  plant: {is_a: vegetation, looks: [plant, green plants], is_below: {sky: 0.9, tree: 0.7}}
  moss: {is_a: vegetation}
  seaweed: {is_a: vegetation, synonyms: [algae]}
  palm tree: {is_a: tree, synonyms: [palm]}
  conifer: {is_a: tree, synonyms: [evergreen], looks: [conifer trees]}
  oak: {is_a: tree, looks: [oak tree]}
  birch: {is_a: tree, looks: [birch tree]}
  maple: {is_a: tree, looks: [maple tree]}
  willow: {is_a: tree, looks: [willow tree]}
  acacia: {is_a: tree, looks: [acacia tree], is_part_of: {savanna: 0.4}}
  baobab: {is_a: tree}
  olive tree: {is_a: tree}
  eucalyptus: {is_a: tree, looks: [eucalyptus tree]}
  cypress: {is_a: tree, looks: [cypress tree]}
  bare tree: {is_a: tree, looks: [bare leafless tree], lacks: [leaf]}
  autumn tree: {is_a: tree, looks: [trees in autumn colours]}
  blossoming tree: {is_a: tree, looks: [tree in blossom]}
  mangrove: {is_a: tree}
  christmas tree: {is_a: tree}
  pine: {is_a: conifer, synonyms: [pine tree], looks: [pine tree]}
  fir: {is_a: conifer, looks: [fir tree]}
  redwood: {is_a: conifer, synonyms: [sequoia], looks: [redwood tree]}
  cherry blossom: {is_a: blossoming tree, synonyms: [sakura]}
  lawn: {is_a: grass}
  dry grass: {is_a: grass, looks: [dry yellow grass]}
  tall grass: {is_a: grass}
  flower: {is_a: plant, looks: [flower, flowers]}
  bush: {is_a: [plant, open country], synonyms: [shrub], looks: [bush, shrubs]}
  cactus: {is_a: plant}
  succulent: {is_a: plant}
  fern: {is_a: plant}
  ivy: {is_a: plant, looks: [ivy leaves]}
  bamboo: {is_a: plant}
  reed: {is_a: plant, looks: [reeds]}
  houseplant: {is_a: plant, synonyms: [potted plant, pot plant]}
  grapevine: {is_a: plant}
  agave: {is_a: plant}
  heather: {is_a: plant, looks: [heather plants]}
  seedling: {is_a: plant}
  bonsai: {is_a: plant}
  crop: {kind: generalization, is_a: plant}
  hedge: {is_a: bush}
  scrub: {is_a: bush, looks: [dry scrub bushes]}
  wheat: {is_a: crop}
  maize: {is_a: crop, looks: [maize plants]}
  rapeseed: {is_a: crop, synonyms: [canola]}
  rose: {is_a: flower, looks: [rose flower]}
  tulip: {is_a: flower}
  sunflower: {is_a: flower}
  daisy: {is_a: flower, looks: [daisy flower]}
  orchid: {is_a: flower}
  lily: {is_a: flower, looks: [lily flower]}
  water lily: {is_a: flower}
  lotus: {is_a: flower, looks: [lotus flower]}
  poppy: {is_a: flower, looks: [poppy flower]}
  daffodil: {is_a: flower}
  dandelion: {is_a: flower}
  lavender: {is_a: flower, looks: [lavender flowers]}
  iris: {is_a: flower, looks: [iris flower]}
  hibiscus: {is_a: flower}
  hydrangea: {is_a: flower}
  peony: {is_a: flower}
  dahlia: {is_a: flower}
  crocus: {is_a: flower}
  magnolia: {is_a: flower}
  marigold: {is_a: flower}
  pansy: {is_a: flower}
  thistle: {is_a: flower}
  bluebell: {is_a: flower}
  lupin: {is_a: flower, synonyms: [lupine]}
  bougainvillea: {is_a: flower}
  wildflower: {is_a: flower}
  bouquet: {is_a: flower}
  flower bed: {is_a: flower}
  leaf: {synonyms: [foliage], looks: [leaf, leaves], is_part_of: {tree: 0.3}}
  branch: {synonyms: [twig], looks: [tree branch], is_part_of: {tree: 0.4}}
  tree trunk: {synonyms: [bark], is_part_of: {tree: 0.4}}
  root: {looks: [tree roots], is_part_of: {tree: 0.3}}
  pine cone: {is_part_of: {conifer: 0.2}}
  acorn: {is_part_of: {oak: 0.2}}
  log: {looks: [fallen log]}
  tree stump: {synonyms: [stump]}
  hay: {synonyms: [straw]}
  autumn leaves: {is_a: leaf, synonyms: [fallen leaves, fall foliage]}
  hay bale: {is_a: hay, synonyms: [haystack]}
