version: "3.1"

intents:
  - greet
  - goodbye
  - thank
  - book_table
  - change_booking
  - cancel
  - ask_hours
  - ask_menu

entities:
  - day
  - time
  - guests
  - dish

responses:
  utter_greet:
    - text: Hello! I can book a table for you, or answer questions about the restaurant.
  utter_goodbye:
    - text: Goodbye, and see you soon.
  utter_welcome:
    - text: You are welcome.
  utter_booked:
    - text: Your table is booked.
  utter_changed:
    - text: I have changed your booking.
  utter_cancelled:
    - text: I have cancelled your booking.
  utter_hours:
    - text: We are open every day from noon to 11 pm.
  utter_menu:
    - text: We serve pizza, pasta, salads and a dish of the day.
