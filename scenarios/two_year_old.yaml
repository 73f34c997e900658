description: >
  A vocabulary of a two-year-old's size, for the ideal learner: 500 words of Zipfian frequency, in synthetic English,
  over twenty hours. Each of ten days is an hour of naming and an hour of sleep. It takes several minutes.
model: {name: default, awake: 0, speed: 11}   # it replays only at night, and slowly, to keep the run short
scene: {objects: 2}
caregiver: {frequencies: zipf, feedback: right-wrong, pause_seconds: 4.3}
probes: {every: 610, sample: 60, final: 1000}

speech:
  language: en-us
  carriers: ["Look at the _.", "Where is the _?", "The _ is here.", "What a nice _.", "I see a _.", "Find my _ now.", "_!"]
  held_out: 0.3
  takes: 1
  keywords: &commonest_first [   # the order is ours, and comes from no corpus
    ball, baby, dog, book, shoe, car, milk, cat, duck, banana, juice, cookie, nose, bird, hat, apple, eye,
    water, bath, bottle, cup, truck, bear, fish, ear, spoon, balloon, cheese, bubble, door, sock, hair, mouth,
    bed, cracker, bunny, cow, horse, train, tree, foot, hand, boat, keys, light, phone, chair, toe, pig, diaper,
    blanket, bus, flower, bike, toy, teeth, airplane, monkey, block, frog, cake, pizza, box, egg, bread, moon,
    rain, chicken, sheep, tummy, bowl, finger, head, button, bee, coat, shirt, pillow, swing, house, lion,
    puppy, mouse, star, doll, elephant, grape, brush, potty, towel, soap, pants, sun, butterfly, table, turtle,
    orange, carrot, toast, slide, fork, snow, park, knee, arm, leg, rock, window, clock, tiger, owl, bug, paper,
    crayon, candy, money, pen, boots, glasses, stick, plate, zipper, tongue, sky, picture, stairs, tractor,
    pumpkin, giraffe, zebra, cereal, yogurt, noodle, raisin, peas, corn, beans, butter, jelly, soup, sandwich,
    strawberry, pancake, muffin, pretzel, popcorn, potato, pickle, melon, pudding, donut, coffee, tea, sauce,
    meat, tuna, salt, nut, lemon, peach, pear, plum, cherry, berry, tomato, onion, lettuce, pepper, rice, honey,
    sugar, biscuit, bagel, waffle, sausage, bacon, burger, salad, mango, coconut, pineapple, cabbage, broccoli,
    celery, mushroom, garlic, olive, chocolate, lollipop, pie, ant, deer, donkey, goose, hen, lamb, moose,
    penguin, pony, rooster, squirrel, turkey, wolf, alligator, goat, fox, snake, spider, worm, whale, shark,
    crab, dolphin, camel, panda, kangaroo, koala, gorilla, hippo, parrot, pigeon, eagle, swan, snail, lizard,
    beaver, otter, seal, octopus, dinosaur, dragon, kitten, hamster, hedgehog, ladybug, caterpillar, beetle,
    peacock, flamingo, ostrich, walrus, helicopter, motorcycle, sled, stroller, wagon, rocket, taxi, van,
    scooter, ambulance, canoe, ship, trailer, crane, bulldozer, wheel, engine, ladder, bat, chalk, game, glue,
    pencil, present, puzzle, story, kite, drum, whistle, trumpet, piano, guitar, flute, violin, bell, rattle,
    robot, puppet, marble, sticker, paint, ribbon, crown, flag, mask, wand, belt, bib, dress, gloves, jacket,
    jeans, mittens, necklace, pajamas, scarf, shorts, slipper, sneaker, sweater, tights, skirt, cap, helmet,
    apron, pocket, collar, sleeve, ring, bracelet, watch, sandal, umbrella, ankle, cheek, chin, face, lips,
    shoulder, thumb, elbow, neck, wrist, back, beard, eyebrow, heel, basket, broom, bucket, camera, can, comb,
    dish, garbage, hammer, jar, knife, lamp, medicine, mop, nail, napkin, penny, plant, purse, radio, scissors,
    tape, tissue, toothbrush, tray, vacuum, bag, candle, mirror, kettle, pot, pan, lid, straw, sponge, rope,
    string, needle, envelope, stamp, letter, wallet, suitcase, battery, magnet, ruler, shovel, rake, hose,
    basement, bathroom, bedroom, bench, closet, couch, crib, drawer, dryer, garage, kitchen, oven, porch,
    fridge, room, shower, sink, sofa, stove, carpet, curtain, shelf, desk, floor, wall, ceiling, roof, chimney,
    fence, gate, cushion, stool, cupboard, toilet, cloud, garden, grass, pool, sandbox, sidewalk, snowman,
    sprinkler, street, wind, beach, church, circus, farm, forest, picnic, playground, school, store, zoo, river,
    lake, pond, hill, mountain, island, bridge, tunnel, road, field, leaf, branch, seed, mud, puddle, sand,
    shell, feather, nest, rainbow, thunder, shadow, fire, smoke, ice, castle, tower, tent, barn, library,
    market, hospital, station, boy, brother, child, clown, cowboy, doctor, fireman, friend, girl, grandma,
    grandpa, lady, mailman, man, nurse, sister, teacher, uncle, farmer, pirate, king, queen, princess, fairy,
    giant, monster, ghost, wizard, baker, driver, pilot, sailor, dancer, singer, painter]

phases:
  - &day {trials: 610, words: *commonest_first}
  - &night {kind: sleep}
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
  - *day
  - *night
