# The base parser state and each attention addition, with and without part-of-speech tags.
config: configs/tibetan_ablation.cfg
prefix: components.tibetan_arc_eager.model
score: arc_f
rows:
  base state: {}
  "+ stack and buffer, separately": {attend_separate: true}
  "+ stack and buffer, crossed": {attend_crossed: true}
  "+ popped words": {attend_popped: true}
  "+ action history": {attend_history: true}
  "+ semantic features": {attend_semantic: true}
columns:
  with tags: {}
  without tags: {tags: false}
