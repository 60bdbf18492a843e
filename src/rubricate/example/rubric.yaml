# This example rubric is model-written.
prompt: Explain why cities are hotter than the countryside around them, and argue what our town should do about it.
language: en
topics:
  - id: surfaces
    title: What a city is made of
    description: Dark roofs and pavement absorb sunlight and store it as heat.
    levels: {Omitted: 0, Incorrect: 0, Partial: 1, Complete: 2}
    references:
      - Asphalt, brick and concrete soak up the sun's energy all day and release it slowly at night.
      - Black streets reflect little light, so they heat up and stay warm after sunset.
    misconceptions:
      - Asphalt makes its own heat.
    feedback:
      0: Think about what covers a city. What happens when sunlight lands on it?
      1: You noticed that some surfaces get hot. Explain where that energy comes from and what happens to it after sunset.
  - id: plants
    title: Land and living things
    description: Cities have fewer trees and plants to give shade and to cool the air by evaporating water.
    levels: {Omitted: 0, Incorrect: 0, Partial: 1, Complete: 2}
    references:
      - In the countryside, water evaporates from leaves and takes heat with it, which is called transpiration.
      - Cutting down trees takes away their shade and the cooling from the water they release.
    misconceptions:
      - Trees cool the air by breathing out cold oxygen.
    feedback:
      0: Compare what grows in the countryside with what grows downtown. How could that change the temperature?
      1: You noticed that plants matter. Explain what they do with water and how that changes the air around them.
  - id: machines
    title: Everyday activity
    description: Cars, factories and air conditioners use energy and release waste heat into the outside air.
    levels: {Omitted: 0, Incorrect: 0, Partial: 1, Complete: 2}
    references:
      - Engines burn fuel, and much of that energy escapes into the street as heat.
      - An air conditioner cools a room by pumping its heat outdoors.
    misconceptions:
      - Car exhaust makes a hole in the ozone layer above the city.
      - Air conditioners destroy heat and cool the whole city.
    feedback:
      0: The sun is not a city's only source of energy. What do people run all day, and what does it give off?
      1: You named something that adds heat. Explain how it produces that heat and where the heat goes.
  - id: buildings
    title: The shape of a city
    description: Tall buildings close together block the wind and trap heat in the streets between them.
    levels: {Omitted: 0, Incorrect: 0, Partial: 1, Complete: 2}
    references:
      - Rows of high buildings stop the breeze that would carry warm air away.
      - In a narrow street, heat passes from wall to wall instead of escaping to the sky.
    misconceptions:
      - Skyscrapers are hot because they are closer to the sun.
    feedback:
      0: Picture a downtown street and an open field. How does their shape affect the air in each?
      1: You noticed that a city's layout matters. Explain how it keeps heat from leaving.
  - id: action
    title: Your plan for our town
    description: Our town should take a specific step, such as planting trees or painting roofs white, because it would reduce the heat.
    levels: {Omitted: 0, Incorrect: 0, Partial: 1, Complete: 2}
    references:
      - The council should require white roofs, because they reflect sunlight and keep buildings cooler.
      - We should plant trees along our streets so that their shade keeps the pavement from heating up.
    misconceptions:
      - Picking up litter and recycling would cool the town down.
    feedback:
      0: Choose one specific thing that our town should do to lower its temperature.
      1: You made a proposal. Now argue for it by explaining how it would reduce the heat.
organization:
  scale: {min: 1, max: 4, step: 0.5}
