# Paper, print and screens.
concepts:
  document: {synonyms: [paperwork], looks: [paper document]}
  text: {synonyms: [writing], looks: [printed text]}
  book: {}
  magazine: {}
  newspaper: {}
  notebook: {}
  map: {}
  poster: {}
  chart: {synonyms: [graph, diagram]}
  whiteboard: {}
  blackboard: {synonyms: [chalkboard]}
  calendar: {}
  envelope: {}
  postcard: {}
  greeting card: {}
  postage stamp: {synonyms: [stamp]}
  logo: {}
  barcode: {}
  qr code: {}
  credit card: {synonyms: [bank card]}
  sticky note: {}
  label: {looks: [product label]}
  money: {kind: generalization, synonyms: [cash]}
  receipt: {is_a: document}
  invoice: {is_a: document}
  letter: {is_a: document, looks: [written letter]}
  form: {is_a: document, looks: [printed form]}
  ticket: {is_a: document}
  passport: {is_a: document}
  id card: {is_a: document, synonyms: [identity card]}
  business card: {is_a: document}
  certificate: {is_a: document, synonyms: [diploma]}
  menu: {is_a: document, looks: [restaurant menu]}
  sheet music: {is_a: document}
  floor plan: {is_a: document}
  handwriting: {is_a: text}
  watermark: {is_a: text, looks: [watermark text]}
  banknote: {is_a: money}
  coin: {is_a: money}
  screenshot: {kind: scene, looks: [screenshot of a computer or phone screen]}
  presentation slide: {kind: scene}
  meme:
    kind: scene
    looks: [internet meme with a caption]
    when:
      - {all: [look, text], truth: 0.9}
