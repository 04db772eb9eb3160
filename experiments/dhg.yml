# The paper's DHG-LSTM without each part and each edge type, and at each depth. The runs are short.
config: configs/dhg_lstm.cfg
prefix: components.dhg_relations.model
score: rel_f
seeds: [1]
control_seeds: [1, 2, 3, 4]
timed: false
settings:
  corpora.train.given: [words, parse, mentions]
  components.dhg_relations.threshold: 0.3
  training.optimizer.learn_rate.total_steps: 250
  training.eval_frequency: 250
  corpora.dev.limit: 10
rows:
  whole model: {}
  no context encoder: {lstm_depth: 0}
  no type and coreference inputs: {type_width: 0, coreference_width: 0}
  tiers merged: {merge_tiers: true}
  no shortcut: {shortcut: false}
  no edge weights: {edge_weights: false}
  no WWA: {without_edges: [WWA]}
  no WWD: {without_edges: [WWD]}
  no SSA: {without_edges: [SSA]}
  no SSC: {without_edges: [SSC]}
  no word_sentence: {without_edges: [word_sentence]}
  no MMO: {without_edges: [MMO]}
  no MMR: {without_edges: [MMR]}
  no mention_entity: {without_edges: [mention_entity]}
  no EEC: {without_edges: [EEC]}
  structure depth 0: {structure_depth: 0}
  structure depth 1: {structure_depth: 1}
  structure depth 3: {structure_depth: 3}
  reasoning depth 0: {reasoning_depth: 0}
  reasoning depth 1: {reasoning_depth: 1}
  reasoning depth 3: {reasoning_depth: 3}
columns:
  CDR dev: {}
