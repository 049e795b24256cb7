# The sky and what is in it.
concepts:
  sky:
    has: [plain stretches]
    looks: [sky, pale hazy sky, sky with clouds]
    is_above: {ground: 0.97, water: 0.97, mountain: 0.97, building: 0.9}
  fog: {synonyms: [mist]}
  rain: {looks: [falling rain]}
  raindrop: {synonyms: [water drop], looks: [water droplets]}
  snowflake: {}
  blue sky: {is_a: sky, synonyms: [clear sky], looks: [clear blue sky]}
  overcast sky: {is_a: sky, synonyms: [overcast, grey sky, gray sky], looks: [grey overcast sky]}
  sunset sky: {is_a: sky, looks: [orange sky at sunset]}
  night sky: {is_a: sky, looks: [dark night sky]}
  starry sky: {is_a: night sky, synonyms: [star, milky way], looks: [night sky full of stars]}
  aurora: {is_a: night sky, synonyms: [northern lights], looks: [aurora borealis]}
  cloud: {looks: [cloud, clouds], is_part_of: {sky: 0.4}}
  sun: {looks: [the sun], is_part_of: {sky: 0.4}}
  moon: {looks: [the moon], is_part_of: {sky: 0.4}}
  rainbow: {is_part_of: {sky: 0.4}}
  lightning: {is_part_of: {sky: 0.4}}
  contrail: {synonyms: [vapour trail], is_part_of: {sky: 0.4}}
  fireworks: {is_part_of: {night sky: 0.4}}
  sunbeam: {synonyms: [sun ray]}
  tornado: {}
  storm cloud: {is_a: cloud, looks: [dark storm clouds]}
