version: "3.1"

stories:
- story: book a table
  steps:
  - intent: greet
  - action: utter_greet
  - intent: book_table
    entities:
    - day: tomorrow
    - guests: "2"
  - action: utter_booked
  - intent: thank
  - action: utter_welcome

- story: change a booking
  steps:
  - intent: change_booking
  - action: utter_changed

- story: call off a booking
  steps:
  - intent: cancel
  - action: utter_cancelled
  - intent: goodbye
  - action: utter_goodbye

- story: ask about the restaurant
  steps:
  - intent: ask_hours
  - action: utter_hours
  - intent: ask_menu
  - action: utter_menu
