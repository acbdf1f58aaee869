version: "3.1"

nlu:
- intent: greet
  examples: |
    - hi
    - hello
    - hey
    - hi there
    - hello there
    - hey there, anyone around?
    - good morning
    - good evening
    - good afternoon
    - hello, I have a question
    - hi, can you help me?
    - hiya

- intent: goodbye
  examples: |
    - bye
    - goodbye
    - bye bye
    - bye for now
    - see you
    - see you later
    - see you soon
    - ok goodbye then
    - that's all, bye
    - have a good night
    - talk to you later
    - I have to go, bye

- intent: thank
  examples: |
    - thanks
    - thank you
    - thanks a lot
    - thank you very much
    - thank you so much
    - great, thanks
    - perfect, thank you
    - many thanks
    - thanks for your help
    - lovely, thanks
    - cheers
    - that was helpful, thank you

- intent: book_table
  examples: |
    - I'd like to book a table
    - can I reserve a table?
    - book a table for [2](guests) people
    - book a table for [4](guests) people [tomorrow](day)
    - I need a table for [6](guests) people on [Friday](day)
    - can I get a table for [two](guests) [tonight](day)?
    - table for [3](guests) at [7 pm](time) please
    - reserve a table for [tomorrow](day) at [8 pm](time)
    - do you have a free table on [Saturday](day)?
    - we are [5](guests) people and would like to come on [Sunday](day)
    - I want to make a reservation for [Friday](day) at [7:30](time)
    - please book a table for [4 people](guests) on [Monday](day)
    - is there a table for [two](guests) at [noon](time)?
    - I'd like to reserve for [8](guests) people on [Saturday](day) at [6 pm](time)
    - book us in for [tonight](day) at [9 pm](time)
    - can we get a table tomorrow at [7 pm](time)?
    - a table for [four](guests) on [Thursday](day), please
    - could you reserve a table by the window for [2](guests) people?
    - I need a table [today](day) at [1 pm](time)
    - make a reservation for [3](guests) people [tomorrow](day)
    - any free tables for [Sunday](day) lunch?
    - I want to book dinner for [six](guests) on [Wednesday](day)
    - can I book a table outside for [Friday] (day)?
    - we'd like a table for [10](guests) people on [Tuesday](day) at [8 pm](time)
    - reserve a quiet table for [two](guests) at [6:30](time)
    - have you got room for [7](guests) people [tonight](day)?
    - I would like to book for [Sunday](day) at [noon](time)
    - book a table for [4](time) in the afternoon
    - get me a table for [one](guests) at [6 pm](time)
    - new reservation for [4](guests) people at [8 pm](time)
    - I'd like a table [tomorrow](day) for [3](guests) people
    - can you fit in [5](guests) people at [7:30](time) [today](day)?
    - book a birthday dinner for [12](guests) people on [Saturday](day)

- intent: change_booking
  examples: |
    - I need to change my booking
    - can I change my reservation?
    - move my booking to [tomorrow](day)
    - can you move my reservation to [8 pm](time)?
    - change my booking to [6](guests) people
    - we will be [5](guests) people instead
    - please move our table to [Saturday](day)
    - can we come at [9 pm](time) instead?
    - I'd like to reschedule to [Friday](day) at [7 pm](time)
    - change the time of my booking to [6:30](time)
    - could we move it to [Sunday](day) at [noon](time)?
    - update my reservation to [3](guests) people
    - we are running late, can you move us to [7:30](time)?
    - can I switch my booking to [Monday](day)?
    - I want to reschedule my reservation
    - make it [4](guests) people instead
    - can we change our table to [tomorrow](day) at [6 pm](time)?
    - I need to move my booking to a later time
    - please change my reservation to [Thursday](day)
    - can we come [tonight](day) instead?
    - reschedule our dinner to [Wednesday](day)
    - I want to change the date of my booking

- intent: cancel
  examples: |
    - cancel my booking
    - I want to cancel my reservation
    - please cancel our table for [tonight](day)
    - cancel my reservation for [tomorrow](day)
    - we can't come on [Friday](day), please cancel
    - I need to cancel the table at [8 pm](time)
    - how do I cancel?
    - call off my booking for [Saturday](day)
    - we won't make it [today](day), sorry
    - delete my reservation
    - cancel the booking for [4](guests) people on [Sunday](day)
    - I don't need the table any more
    - can you cancel our dinner [tomorrow](day) at [7 pm](time)?
    - I'd like to cancel, my son is ill
    - please remove my booking for [Monday](day)
    - our plans have changed, so I have to cancel
    - what time do you close on [Saturday](day)?
    - sorry, we have to cancel for [Thursday](day)
    - is it too late to cancel for [tonight](day)?
    - we are not coming, you can give the table away

- intent: ask_hours
  examples: |
    - when are you open?
    - what are your opening hours?
    - are you open [today](day)?
    - are you open on [Sunday](day)?
    - what time do you open [tomorrow](day)?
    - when do you close [tonight](day)?
    - how late are you open on [Friday](day)?
    - what time does the kitchen close?
    - are you still open at [10 pm](time)?
    - do you open for lunch on [Monday](day)?
    - opening hours for [Saturday](day) please
    - are you closed on [Tuesday](day)?
    - is the restaurant open at [noon](time)?
    - until what time do you serve food?
    - what time do you close?
    - are you open on public holidays?
    - when does the restaurant open on [Sunday](day)?
    - will you be open [tomorrow](day) at [9 pm](time)?
    - how early do you open?
    - what are your hours on [Wednesday](day)?

- intent: ask_menu
  examples: |
    - what's on the menu?
    - can I see the menu?
    - do you have [pizza](dish)?
    - do you serve [pasta](dish)?
    - is the [risotto](dish) vegetarian?
    - how much is the [lasagne](dish)?
    - what comes with the [steak](dish)?
    - is there a children's menu?
    - do you have anything vegan?
    - are there nuts in the [tiramisu](dish)?
    - what is the special [today](day)?
    - can I get the [pizza](dish) without cheese?
    - is the [soup](dish) spicy?
    - how much does a [salad](dish) cost?
    - do you have gluten-free [pasta](dish)?
    - what desserts do you have?
    - is there [fish](dish) on the menu [tonight](day)?
    - is the [lasagne](dish) home-made?
    - send me the wine list
    - what is in the [lasagne](dish)?
    - is the [steak](dish) served with chips?
    - which [soup](dish) do you have [tomorrow](day)?
