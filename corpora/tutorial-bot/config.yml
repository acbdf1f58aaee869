recipe: default.v1
assistant_id: tutorial-bot
language: en
