# Food and drink.
concepts:
  food: {looks: [food, plate of food], on_top: {plate: 0.5}}
  drink: {synonyms: [beverage]}
  fruit: {is_a: food}
  vegetable: {is_a: food}
  meat: {is_a: food}
  seafood: {is_a: food}
  bread: {is_a: food}
  dessert: {is_a: food}
  cheese: {is_a: food}
  egg: {is_a: food}
  nut: {is_a: food, looks: [nuts]}
  pizza: {is_a: food}
  hamburger: {is_a: food, synonyms: [burger]}
  hot dog: {is_a: food}
  sandwich: {is_a: food}
  french fries: {is_a: food, synonyms: [fries]}
  pasta: {is_a: food}
  noodles: {is_a: food}
  rice: {is_a: food, looks: [cooked rice]}
  soup: {is_a: food}
  salad: {is_a: food}
  sushi: {is_a: food}
  curry: {is_a: food}
  taco: {is_a: food}
  burrito: {is_a: food}
  dumpling: {is_a: food}
  kebab: {is_a: food}
  paella: {is_a: food}
  omelette: {is_a: food, synonyms: [omelet]}
  cereal: {is_a: food, looks: [breakfast cereal]}
  popcorn: {is_a: food}
  potato chips: {is_a: food, synonyms: [crisps]}
  spice: {is_a: food, looks: [spices]}
  herb: {is_a: food, looks: [fresh herbs]}
  jam: {is_a: food, looks: [jar of jam]}
  honey: {is_a: food, looks: [jar of honey]}
  yogurt: {is_a: food, synonyms: [yoghurt]}
  apple: {is_a: fruit, looks: [apple fruit]}
  banana: {is_a: fruit}
  orange: {is_a: fruit, looks: [orange fruit]}
  lemon: {is_a: fruit}
  lime: {is_a: fruit, looks: [lime fruit]}
  pear: {is_a: fruit}
  peach: {is_a: fruit}
  plum: {is_a: fruit}
  cherry: {is_a: fruit}
  grape: {is_a: fruit}
  berry: {is_a: fruit}
  watermelon: {is_a: fruit}
  melon: {is_a: fruit}
  pineapple: {is_a: fruit}
  mango: {is_a: fruit}
  kiwi fruit: {is_a: fruit}
  coconut: {is_a: fruit}
  pomegranate: {is_a: fruit}
  fig: {is_a: fruit}
  avocado: {is_a: fruit}
  strawberry: {is_a: berry}
  raspberry: {is_a: berry}
  blueberry: {is_a: berry}
  blackberry: {is_a: berry, looks: [blackberries]}
  tomato: {is_a: vegetable}
  potato: {is_a: vegetable}
  carrot: {is_a: vegetable}
  onion: {is_a: vegetable}
  garlic: {is_a: vegetable}
  bell pepper: {is_a: vegetable, synonyms: [pepper]}
  chili: {is_a: vegetable, synonyms: [chilli], looks: [chili pepper]}
  cucumber: {is_a: vegetable}
  lettuce: {is_a: vegetable}
  cabbage: {is_a: vegetable}
  broccoli: {is_a: vegetable}
  cauliflower: {is_a: vegetable}
  pumpkin: {is_a: vegetable}
  corn: {is_a: vegetable, synonyms: [sweetcorn], looks: [corn on the cob]}
  eggplant: {is_a: vegetable, synonyms: [aubergine]}
  zucchini: {is_a: vegetable, synonyms: [courgette]}
  asparagus: {is_a: vegetable}
  bean: {is_a: vegetable, looks: [beans]}
  pea: {is_a: vegetable, looks: [peas]}
  olive: {is_a: vegetable, looks: [olives]}
  jack-o'-lantern: {is_a: pumpkin}
  steak: {is_a: meat}
  sausage: {is_a: meat}
  bacon: {is_a: meat}
  ham: {is_a: meat}
  roast chicken: {is_a: meat}
  fried chicken: {is_a: meat}
  shrimp: {is_a: seafood, synonyms: [prawn]}
  oyster: {is_a: seafood}
  mussel: {is_a: seafood}
  fish fillet: {is_a: seafood}
  baguette: {is_a: bread}
  toast: {is_a: bread, looks: [slice of toast]}
  bagel: {is_a: bread}
  pretzel: {is_a: bread}
  croissant: {is_a: bread}
  cake: {is_a: dessert}
  pie: {is_a: dessert}
  cookie: {is_a: dessert, synonyms: [biscuit]}
  doughnut: {is_a: dessert, synonyms: [donut]}
  ice cream: {is_a: dessert}
  chocolate: {is_a: dessert}
  candy: {is_a: dessert, synonyms: [sweets]}
  pancake: {is_a: dessert}
  waffle: {is_a: dessert}
  muffin: {is_a: dessert}
  macaron: {is_a: dessert}
  pastry: {is_a: dessert}
  birthday cake: {is_a: cake}
  wedding cake: {is_a: cake}
  cupcake: {is_a: cake}
  cheesecake: {is_a: cake}
  spaghetti: {is_a: pasta}
  lasagna: {is_a: pasta, synonyms: [lasagne]}
  ramen: {is_a: noodles}
  coffee: {is_a: drink}
  tea: {is_a: drink}
  juice: {is_a: drink}
  milk: {is_a: drink}
  smoothie: {is_a: drink}
  soft drink: {is_a: drink, synonyms: [soda]}
  alcohol: {kind: generalization, is_a: drink}
  beer: {is_a: alcohol}
  wine: {is_a: alcohol}
  cocktail: {is_a: alcohol}
  whisky: {is_a: alcohol, synonyms: [whiskey]}
  champagne: {is_a: wine}
