# Animals, by kind and by where they live.
concepts:
  animal: {kind: generalization, synonyms: [creature, fauna], can: [move]}
  mammal: {kind: generalization, is_a: animal, has: [fur], cannot: [fly]}
  bird:
    is_a: animal
    can: [fly, lay eggs]
    has: [feathers, wings, beak]
    is_on: {sky: 0.3, branch: 0.3}
  reptile: {kind: generalization, is_a: animal, can: [lay eggs], has: [scales], cannot: [fly]}
  amphibian: {kind: generalization, is_a: animal, can: [swim, lay eggs]}
  fish: {is_a: animal, can: [swim], has: [fins, scales, gills], cannot: [walk]}
  invertebrate: {kind: generalization, is_a: animal}
  wild animal: {kind: generalization, is_a: animal, synonyms: [wildlife], is_part_of: {safari: 0.1}}
  domestic animal: {kind: generalization, is_a: animal}
  sea animal: {kind: generalization, is_a: animal, synonyms: [marine life, sea life, sea creature]}
  farm animal: {kind: generalization, is_a: domestic animal, synonyms: [livestock]}
  pet: {kind: generalization, is_a: domestic animal}
  savanna animal: {kind: generalization, is_a: wild animal, synonyms: [safari animal]}

  # Cats
  feline: {kind: generalization, is_a: mammal, has: [claws, whiskers]}
  canine: {kind: generalization, is_a: mammal}
  primate: {kind: generalization, is_a: mammal}
  hoofed animal: {kind: generalization, is_a: mammal, synonyms: [ungulate], has: [hooves]}
  rodent: {kind: generalization, is_a: mammal}
  marsupial: {kind: generalization, is_a: mammal}
  cat: {is_a: [feline, pet], synonyms: [domestic cat, house cat, kitty]}
  kitten: {is_a: cat}
  tabby cat: {is_a: cat, synonyms: [tabby]}
  siamese cat: {is_a: cat}
  persian cat: {is_a: cat}
  wild cat: {kind: generalization, is_a: [feline, wild animal]}
  big cat: {kind: generalization, is_a: wild cat}
  lynx: {is_a: wild cat}
  bobcat: {is_a: wild cat}
  caracal: {is_a: wild cat}
  serval: {is_a: wild cat}
  ocelot: {is_a: wild cat}
  lion: {is_a: [big cat, savanna animal], synonyms: [lioness]}
  tiger: {is_a: big cat, synonyms: [tigress], has: [stripes]}
  leopard: {is_a: [big cat, savanna animal], has: [spots]}
  cheetah: {is_a: [big cat, savanna animal], has: [spots]}
  jaguar: {is_a: big cat, looks: [jaguar animal]}
  snow leopard: {is_a: big cat}
  cougar: {is_a: big cat, synonyms: [puma, mountain lion]}
  black panther: {is_a: big cat, synonyms: [panther], looks: [black panther animal]}

  # Dogs
  dog: {is_a: [canine, pet], synonyms: [doggy, domestic dog]}
  puppy: {is_a: dog}
  labrador: {is_a: dog, synonyms: [labrador retriever]}
  golden retriever: {is_a: dog}
  german shepherd: {is_a: dog, synonyms: [alsatian]}
  husky: {is_a: dog, looks: [husky dog]}
  poodle: {is_a: dog}
  bulldog: {is_a: dog}
  pug: {is_a: dog}
  beagle: {is_a: dog}
  dachshund: {is_a: dog}
  collie: {is_a: dog}
  terrier: {is_a: dog}
  spaniel: {is_a: dog}
  chihuahua: {is_a: dog, looks: [chihuahua dog]}
  dalmatian: {is_a: dog, looks: [dalmatian dog]}
  greyhound: {is_a: dog, looks: [greyhound dog]}
  corgi: {is_a: dog}
  rottweiler: {is_a: dog}
  wolf: {is_a: [canine, wild animal]}
  fox: {is_a: [canine, wild animal]}
  coyote: {is_a: [canine, wild animal]}
  jackal: {is_a: [canine, wild animal]}
  dingo: {is_a: [canine, wild animal]}
  african wild dog: {is_a: [canine, wild animal, savanna animal], synonyms: [painted dog]}
  red fox: {is_a: fox}
  arctic fox: {is_a: fox}
  fennec: {is_a: fox, looks: [fennec fox]}

  # Other wild mammals
  bear: {is_a: [mammal, wild animal]}
  panda: {is_a: [mammal, wild animal], synonyms: [giant panda]}
  red panda: {is_a: [mammal, wild animal]}
  elephant: {is_a: [mammal, wild animal, savanna animal], has: [tusks], lacks: [fur]}
  hyena: {is_a: [mammal, wild animal, savanna animal], synonyms: [hyaena]}
  meerkat: {is_a: [mammal, wild animal]}
  mongoose: {is_a: [mammal, wild animal]}
  raccoon: {is_a: [mammal, wild animal]}
  otter: {is_a: [mammal, wild animal]}
  badger: {is_a: [mammal, wild animal]}
  weasel: {is_a: [mammal, wild animal]}
  marten: {is_a: [mammal, wild animal], looks: [pine marten]}
  wolverine: {is_a: [mammal, wild animal], looks: [wolverine animal]}
  skunk: {is_a: [mammal, wild animal]}
  hedgehog: {is_a: [mammal, wild animal]}
  mole: {is_a: [mammal, wild animal], looks: [mole animal]}
  bat: {is_a: [mammal, wild animal], looks: [bat animal], can: [fly], has: [wings]}
  sloth: {is_a: [mammal, wild animal]}
  anteater: {is_a: [mammal, wild animal]}
  armadillo: {is_a: [mammal, wild animal]}
  pangolin: {is_a: [mammal, wild animal]}
  platypus: {is_a: [mammal, wild animal], can: [lay eggs, swim], has: [beak]}
  hare: {is_a: [mammal, wild animal]}
  marine mammal: {kind: generalization, is_a: [mammal, wild animal, sea animal], can: [swim]}
  polar bear: {is_a: bear, is_on: {snow: 0.5}}
  brown bear: {is_a: bear, synonyms: [grizzly, grizzly bear]}
  black bear: {is_a: bear}
  rabbit: {is_a: mammal, synonyms: [bunny]}
  ferret: {is_a: [mammal, pet]}
  whale: {is_a: marine mammal, lacks: [fur], has: [fins], cannot: [walk]}
  dolphin: {is_a: marine mammal, lacks: [fur], has: [fins], cannot: [walk]}
  seal: {is_a: marine mammal, looks: [seal animal]}
  sea lion: {is_a: marine mammal}
  walrus: {is_a: marine mammal}
  manatee: {is_a: marine mammal}
  orca: {is_a: whale, synonyms: [killer whale]}
  humpback whale: {is_a: whale}
  beluga: {is_a: whale, looks: [beluga whale]}
  monkey: {is_a: [primate, wild animal], has: [tail]}
  ape: {kind: generalization, is_a: [primate, wild animal], lacks: [tail]}
  lemur: {is_a: [primate, wild animal]}
  gorilla: {is_a: ape}
  chimpanzee: {is_a: ape, synonyms: [chimp]}
  orangutan: {is_a: ape}
  gibbon: {is_a: ape}
  baboon: {is_a: monkey}
  macaque: {is_a: monkey}
  mandrill: {is_a: monkey}
  capuchin: {is_a: monkey, looks: [capuchin monkey]}
  langur: {is_a: monkey}
  marmoset: {is_a: monkey}
  spider monkey: {is_a: monkey}
  squirrel monkey: {is_a: monkey}
  squirrel: {is_a: [rodent, wild animal]}
  chipmunk: {is_a: [rodent, wild animal]}
  beaver: {is_a: [rodent, wild animal]}
  marmot: {is_a: [rodent, wild animal]}
  prairie dog: {is_a: [rodent, wild animal]}
  porcupine: {is_a: [rodent, wild animal]}
  capybara: {is_a: [rodent, wild animal]}
  mouse: {is_a: rodent, looks: [mouse rodent]}
  rat: {is_a: rodent}
  hamster: {is_a: [rodent, pet]}
  guinea pig: {is_a: [rodent, pet]}
  chinchilla: {is_a: rodent}
  kangaroo: {is_a: [marsupial, wild animal]}
  wallaby: {is_a: [marsupial, wild animal]}
  koala: {is_a: [marsupial, wild animal]}
  wombat: {is_a: [marsupial, wild animal]}
  opossum: {is_a: [marsupial, wild animal], synonyms: [possum]}

  # Hoofed animals
  horse: {is_a: [hoofed animal, farm animal], is_on: {grass: 0.6}}
  donkey: {is_a: [hoofed animal, farm animal]}
  cattle: {kind: generalization, is_a: [hoofed animal, farm animal]}
  ox: {is_a: cattle, synonyms: [bullock], looks: [ox, oxen]}
  cow:
    is_a: cattle
    is_on: {grass: 0.8}
    on_top: {grass: 0.7}
  sheep: {is_a: [hoofed animal, farm animal], is_on: {grass: 0.8}, on_top: {grass: 0.7}}
  goat: {is_a: [hoofed animal, farm animal]}
  pig: {is_a: [hoofed animal, farm animal], synonyms: [hog, swine]}
  llama: {is_a: [hoofed animal, farm animal]}
  alpaca: {is_a: [hoofed animal, farm animal]}
  yak: {is_a: [hoofed animal, farm animal]}
  water buffalo: {is_a: [hoofed animal, farm animal]}
  pony: {is_a: horse}
  foal: {is_a: horse}
  calf: {is_a: cow, looks: [young calf]}
  bull: {is_a: cow}
  highland cow: {is_a: cow, synonyms: [highland cattle]}
  lamb: {is_a: sheep, looks: [young lamb]}
  piglet: {is_a: pig}
  camel: {is_a: hoofed animal}
  deer: {is_a: [hoofed animal, wild animal]}
  bison: {is_a: [hoofed animal, wild animal]}
  wild boar: {is_a: [hoofed animal, wild animal], synonyms: [boar]}
  ibex: {is_a: [hoofed animal, wild animal]}
  mountain goat: {is_a: [hoofed animal, wild animal]}
  bighorn sheep: {is_a: [hoofed animal, wild animal]}
  chamois: {is_a: [hoofed animal, wild animal], looks: [chamois animal]}
  musk ox: {is_a: [hoofed animal, wild animal]}
  tapir: {is_a: [hoofed animal, wild animal]}
  okapi: {is_a: [hoofed animal, wild animal]}
  moose: {is_a: deer}
  elk: {is_a: deer, synonyms: [wapiti]}
  reindeer: {is_a: deer, synonyms: [caribou]}
  fawn: {is_a: deer, looks: [deer fawn]}
  zebra: {is_a: [hoofed animal, savanna animal], has: [stripes]}
  giraffe: {is_a: [hoofed animal, savanna animal]}
  rhinoceros: {is_a: [hoofed animal, savanna animal], synonyms: [rhino]}
  hippopotamus: {is_a: [hoofed animal, savanna animal], synonyms: [hippo]}
  antelope: {is_a: [hoofed animal, savanna animal]}
  buffalo:
    is_a: [hoofed animal, savanna animal]
    synonyms: [cape buffalo, african buffalo]
    looks: [African buffalo]
  warthog: {is_a: [hoofed animal, savanna animal]}
  gazelle: {is_a: antelope}
  impala: {is_a: antelope, looks: [impala antelope]}
  wildebeest: {is_a: antelope, synonyms: [gnu]}
  oryx: {is_a: antelope}
  kudu: {is_a: antelope}
  springbok: {is_a: antelope, looks: [springbok antelope]}

  # Birds
  bird of prey: {kind: generalization, is_a: [bird, wild animal], synonyms: [raptor]}
  water bird: {kind: generalization, is_a: bird, can: [swim]}
  songbird: {kind: generalization, is_a: [bird, wild animal]}
  poultry: {kind: generalization, is_a: [bird, farm animal]}
  parrot: {is_a: bird}
  pigeon: {is_a: bird, synonyms: [dove]}
  peacock: {is_a: bird, synonyms: [peafowl]}
  eagle: {is_a: bird of prey}
  hawk: {is_a: bird of prey}
  falcon: {is_a: bird of prey}
  owl: {is_a: bird of prey}
  vulture: {is_a: bird of prey}
  osprey: {is_a: bird of prey}
  kestrel: {is_a: bird of prey}
  buzzard: {is_a: bird of prey}
  condor: {is_a: bird of prey}
  red kite: {is_a: bird of prey, looks: [red kite bird]}
  bald eagle: {is_a: eagle}
  barn owl: {is_a: owl}
  snowy owl: {is_a: owl}
  duck: {is_a: water bird}
  goose: {is_a: water bird}
  swan: {is_a: water bird}
  seabird: {kind: generalization, is_a: [water bird, wild animal]}
  wading bird: {kind: generalization, is_a: [water bird, wild animal], synonyms: [wader]}
  coot: {is_a: water bird}
  grebe: {is_a: water bird}
  loon: {is_a: water bird, looks: [loon bird]}
  mallard: {is_a: duck}
  duckling: {is_a: duck}
  gull: {is_a: seabird, synonyms: [seagull]}
  tern: {is_a: seabird}
  pelican: {is_a: seabird}
  penguin: {is_a: seabird, cannot: [fly], can: [swim]}
  puffin: {is_a: seabird}
  albatross: {is_a: seabird}
  cormorant: {is_a: seabird}
  gannet: {is_a: seabird}
  heron: {is_a: wading bird}
  egret: {is_a: wading bird}
  stork: {is_a: wading bird}
  flamingo: {is_a: wading bird}
  crane bird: {is_a: wading bird}
  ibis: {is_a: wading bird, looks: [ibis bird]}
  spoonbill: {is_a: wading bird}
  sandpiper: {is_a: wading bird}
  plover: {is_a: wading bird}
  oystercatcher: {is_a: wading bird}
  sparrow: {is_a: songbird}
  robin: {is_a: songbird, looks: [robin bird]}
  finch: {is_a: songbird}
  titmouse: {is_a: songbird, synonyms: [chickadee]}
  blackbird: {is_a: songbird}
  thrush: {is_a: songbird, looks: [thrush bird]}
  starling: {is_a: songbird}
  swallow: {is_a: songbird, looks: [swallow bird]}
  wren: {is_a: songbird}
  warbler: {is_a: songbird}
  cardinal: {is_a: songbird, looks: [cardinal bird]}
  jay: {is_a: songbird, looks: [jay bird]}
  crow: {is_a: songbird}
  magpie: {is_a: songbird}
  bluebird: {is_a: songbird}
  wagtail: {is_a: songbird}
  nuthatch: {is_a: songbird}
  macaw: {is_a: parrot}
  cockatoo: {is_a: parrot}
  parakeet: {is_a: parrot, synonyms: [budgie, budgerigar]}
  chicken: {is_a: poultry, looks: [live chicken]}
  turkey: {is_a: poultry, looks: [turkey bird]}
  rooster: {is_a: chicken, synonyms: [cockerel]}
  hen: {is_a: chicken}
  chick: {is_a: chicken, looks: [baby chick]}
  hummingbird: {is_a: [bird, wild animal]}
  kingfisher: {is_a: [bird, wild animal]}
  woodpecker: {is_a: [bird, wild animal]}
  toucan: {is_a: [bird, wild animal]}
  hornbill: {is_a: [bird, wild animal]}
  hoopoe: {is_a: [bird, wild animal]}
  bee-eater: {is_a: [bird, wild animal]}
  pheasant: {is_a: [bird, wild animal]}
  quail: {is_a: [bird, wild animal]}
  grouse: {is_a: [bird, wild animal]}
  guinea fowl: {is_a: [bird, wild animal]}
  ostrich: {is_a: [bird, wild animal], cannot: [fly]}
  emu: {is_a: [bird, wild animal], cannot: [fly]}
  cassowary: {is_a: [bird, wild animal], cannot: [fly]}
  kiwi bird: {is_a: [bird, wild animal], cannot: [fly]}

  # Reptiles and amphibians
  snake: {is_a: [reptile, wild animal], synonyms: [serpent]}
  lizard: {is_a: [reptile, wild animal]}
  turtle: {is_a: [reptile, wild animal]}
  crocodile: {is_a: [reptile, wild animal]}
  alligator: {is_a: [reptile, wild animal]}
  cobra: {is_a: snake, looks: [cobra snake]}
  python: {is_a: snake, looks: [python snake]}
  rattlesnake: {is_a: snake}
  iguana: {is_a: lizard}
  gecko: {is_a: lizard}
  chameleon: {is_a: lizard}
  monitor lizard: {is_a: lizard}
  tortoise: {is_a: turtle}
  sea turtle: {is_a: [turtle, sea animal]}
  frog: {is_a: [amphibian, wild animal]}
  salamander: {is_a: [amphibian, wild animal]}
  toad: {is_a: frog}

  # Fish and other water life
  goldfish: {is_a: [fish, pet]}
  koi: {is_a: fish, looks: [koi carp]}
  trout: {is_a: fish}
  salmon: {is_a: fish, looks: [salmon fish]}
  shark: {is_a: [fish, sea animal]}
  stingray: {is_a: [fish, sea animal]}
  clownfish: {is_a: [fish, sea animal]}
  seahorse: {is_a: [fish, sea animal]}
  eel: {is_a: [fish, sea animal]}
  pufferfish: {is_a: [fish, sea animal]}
  lionfish: {is_a: [fish, sea animal]}
  jellyfish: {is_a: [invertebrate, sea animal]}
  octopus: {is_a: [invertebrate, sea animal]}
  squid: {is_a: [invertebrate, sea animal]}
  starfish: {is_a: [invertebrate, sea animal], synonyms: [sea star]}
  sea urchin: {is_a: [invertebrate, sea animal]}
  sea anemone: {is_a: [invertebrate, sea animal]}
  coral: {is_a: [invertebrate, sea animal]}
  crab: {is_a: [invertebrate, sea animal]}
  lobster: {is_a: [invertebrate, sea animal]}

  # Small creatures
  insect: {is_a: invertebrate, synonyms: [bug], has: [wings], can: [fly, lay eggs]}
  spider: {is_a: invertebrate}
  scorpion: {is_a: invertebrate}
  snail: {is_a: invertebrate}
  slug: {is_a: invertebrate}
  worm: {is_a: invertebrate, synonyms: [earthworm]}
  centipede: {is_a: invertebrate}
  butterfly: {is_a: insect}
  moth: {is_a: insect}
  caterpillar: {is_a: insect, cannot: [fly, lay eggs], lacks: [wings]}
  bee: {is_a: insect, synonyms: [honeybee]}
  wasp: {is_a: insect}
  ant: {is_a: insect, cannot: [fly], lacks: [wings]}
  beetle: {is_a: insect}
  dragonfly: {is_a: insect}
  grasshopper: {is_a: insect}
  housefly: {is_a: insect}
  mosquito: {is_a: insect}
  praying mantis: {is_a: insect, synonyms: [mantis]}
  cockroach: {is_a: insect}
  bumblebee: {is_a: bee}
  ladybug: {is_a: beetle, synonyms: [ladybird]}

  # What animals leave
  nest: {synonyms: [bird nest], looks: [bird's nest]}
  spider web: {synonyms: [cobweb]}
  seashell: {synonyms: [shell]}
  beehive: {}
