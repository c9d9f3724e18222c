import type { Scene } from "../scene.ts";

// Made-up customers of a vegetable box: household, box, months subscribed, boxes skipped of the last 12, comment.
const ROWS = `single,small,3,5,Too much for one person and I throw a third away
single,small,2,6,I travel for work and forget to skip
single,small,7,4,Nice but the supermarket is cheaper
single,small,1,3,Did not know what to do with kohlrabi
single,small,5,7,Never home on a Tuesday
single,small,4,5,Would like it every other week
single,small,9,2,It makes me cook
single,small,2,6,Potatoes again
single,small,6,4,The box was taken from the lobby twice
single,small,3,5,
single,medium,11,3,I batch cook on Sundays
single,small,1,2,Joined for the discount
single,small,8,6,Skipping closes too early
family,large,14,1,The children only eat carrots and broccoli
family,large,22,0,Saves me a shop
family,large,9,2,I need to know what is coming to plan meals
family,large,17,1,The last price rise hurt
family,medium,6,3,We still buy fruit elsewhere
family,large,12,2,Please no more beetroot
family,large,26,1,Reliable and the driver is lovely
family,large,8,4,We skip in the school holidays
family,medium,15,2,Would swap the cabbage if I could
family,large,19,0,No time to fiddle with an app
family,large,5,3,Watching every pound this year
family,large,13,1,
family,large,10,2,One of us has a celery allergy
family,medium,20,1,Good value next to organic in the shop
couple,medium,41,0,The surprise is the whole point
couple,medium,36,1,I want the farm to get a fair price
couple,medium,52,0,Do not turn into a supermarket
couple,medium,29,0,Love the grower's letter
couple,small,33,1,We eat what is in season
couple,medium,47,0,I do not use a smartphone
couple,medium,24,2,Less plastic than anywhere else
couple,medium,38,0,More unusual varieties please
couple,large,31,1,We pickle whatever is left
couple,medium,44,0,
couple,medium,18,3,March is a bit grim
couple,medium,27,1,Happy to pay more if it stays local
couple,small,4,5,Still deciding whether it is worth it`;

export const focus: Scene = {
  opens: "focus Would you pay £2 more a box to swap up to three vegetables in our app?",
  files: [{ name: "customers.csv", bytes: `household,box,months,skipped_of_12,comment\n${ROWS}\n` }],
  moves: [{ who: "Lee", says: "What if one swap were free, but you had to choose by Sunday night?" }],
};
