"""How things look: messages, their wording and the animation. Nothing here sends or stores."""
