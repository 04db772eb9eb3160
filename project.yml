title: "spacy-struct"
description: >-
  Train, score and package constituency, relation and dependency models. See docs/training.md.
  To set a variable, name the folder too: `spacy project run dhg . --vars.data DIR`.

vars:
  data: "assets"  # where the corpora are
  split: "dev"  # what the evaluate steps score: dev or test
  gpu: -1
  overrides: ""  # more options for `spacy train`, after a space: " --system.seed 1"
  version: "0.1.0"  # of the packages that are built
  # For the trees workflows:
  text: "examples/sentences.txt"  # trees-custom: a file or folder of raw text
  lang: "en"
  vectors: "google-bert/bert-base-uncased"  # a Hugging Face model, or "counts" for no download
  branching: "right"  # or left, or none
  jobs: 2
  parser: "en_trees"  # what the paper's experiments score
  treebank: "corpus/trees/gum-${vars.split}.spacy"  # or your Penn Treebank or CoNLL-2000 files
  # For the dhg workflows:
  encoder: "sentence-transformers/all-MiniLM-L6-v2"  # any Hugging Face encoder
  english: "en_core_web_sm"  # an installed pipeline with a parser
  # For the custom workflow:
  config: "configs/arc_eager.cfg"
  train: "examples/tibetan.conllu"
  dev: "examples/tibetan.conllu"

directories: [corpus, training, metrics, packages]

workflows:
  trees:
    - convert-trees
    - sample-trees
    - train-trees-dioras
    - train-trees-grammars
    - label-trees
    - train-trees
    - evaluate-trees
    - package-trees
  trees-custom:
    - convert-trees-custom
    - sample-trees
    - train-trees-dioras
    - train-trees-grammars
    - label-trees
    - train-trees
    - package-trees
  trees-ablation: [convert-trees, sample-trees, train-trees-ablation, compare-trees]
  trees-paper: [score-treebank, score-entity-types]
  diora: [convert-diora, train-diora, evaluate-diora, package-diora]
  dhg: [convert-dhg, train-dhg, evaluate-dhg, package-dhg]
  chem-disease:
    - convert-dhg
    - train-mentions
    - tune-chem-disease
    - train-chem-disease
    - evaluate-chem-disease
    - package-chem-disease
  dhg-transformer: [convert-dhg, train-dhg-transformer, evaluate-dhg-transformer]
  dhg-ablation: [convert-dhg, parse-cdr, compare-dhg]
  redocred: [convert-redocred, train-redocred, evaluate-redocred]
  prodigy: [convert-prodigy, train-prodigy, evaluate-prodigy]
  uyghur: [convert-uyghur, train-uyghur, evaluate-uyghur, package-uyghur]
  ewt: [convert-ewt, train-ewt, evaluate-ewt, package-ewt]
  tibetan:
    - convert-tibetan
    - train-tibetan-segmenter
    - train-tibetan-teachers
    - label-tibetan
    - train-tibetan
    - evaluate-tibetan
    - package-tibetan
  tibetan-partial: [convert-tibetan, train-tibetan-partial, evaluate-tibetan-partial]
  attention: [convert-tibetan, compare-attention]
  custom: [train-custom, evaluate-custom, package-custom]

commands:
  - name: convert-trees
    help: "Gather raw English sentences, and GUM's and CRAFT's trees for scoring"
    script:
      - python -m spacy_struct assets wiki-split onestop ewt gum craft --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/CRAFT/structural-annotation/treebank/penn"
        --only "${vars.data}/CRAFT/articles/ids/craft-ids-train.txt" --sentences 3-40 -o corpus/trees/craft-words.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/wiki-split/*.tsv" "${vars.data}/UD_English-EWT/en_ewt-ud-train.conllu"
        "${vars.data}/OneStopEnglishCorpus/*/Adv-Txt" "${vars.data}/OneStopEnglishCorpus/*/Ele-Txt"
        corpus/trees/craft-words.spacy --sentences 3-40 --sample 80000 -o corpus/trees/long.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/gum/const/GUM_academic_*" "${vars.data}/gum/const/GUM_bio_*"
        "${vars.data}/gum/const/GUM_interview_*" -o corpus/trees/gum-dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/gum/const/GUM_court_*" "${vars.data}/gum/const/GUM_news_*"
        "${vars.data}/gum/const/GUM_voyage_*" -o corpus/trees/gum-test.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/CRAFT/structural-annotation/treebank/penn"
        --only "${vars.data}/CRAFT/articles/ids/craft-ids-dev.txt" -o corpus/trees/craft-dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/CRAFT/structural-annotation/treebank/penn"
        --only "${vars.data}/CRAFT/articles/ids/craft-ids-test.txt" -o corpus/trees/craft-test.spacy

  - name: convert-trees-custom
    help: "Gather the sentences of your own text: set vars.text and vars.lang"
    script:
      - >-
        python -m spacy_struct convert "${vars.text}" --lang ${vars.lang}
        --sentences 3-40 --sample 80000 -o corpus/trees/long.spacy

  - name: sample-trees
    help: "Pick shorter sentences for the slower models"
    script:
      - python -m spacy_struct convert corpus/trees/long.spacy --sentences 3-15 -o corpus/trees/short.spacy
      - >-
        python -m spacy_struct convert corpus/trees/long.spacy --sentences 3-22 --sample 26000
        -o corpus/trees/medium.spacy
    deps: [corpus/trees/long.spacy]
    outputs: [corpus/trees/short.spacy, corpus/trees/medium.spacy]

  - name: train-trees-dioras
    help: "Train six DIORA models on the words alone"
    script:
      - >-
        python -m spacy_struct ensemble configs/trees_diora.cfg -o training/trees/voters/diora
        --models 6 --jobs ${vars.jobs} --gpu-id ${vars.gpu}
        --nlp.lang ${vars.lang} --vars.vectors "${vars.vectors}" --vars.branching ${vars.branching}
        --paths.train corpus/trees/short.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
    deps: [configs/trees_diora.cfg, corpus/trees/short.spacy]
    outputs: [training/trees/voters/diora]

  - name: train-trees-grammars
    help: "Fit six small grammars to the text, steered by the DIORA models' vote; two only at first"
    script:
      - >-
        python -m spacy_struct vote "training/trees/voters/diora/*/model-last" --jobs ${vars.jobs}
        -i corpus/trees/medium.spacy -o corpus/trees/medium-voted.spacy
      - >-
        python -m spacy_struct ensemble configs/trees_grammar.cfg -o training/trees/voters/grammar/steered
        --models 4 --jobs ${vars.jobs} --gpu-id ${vars.gpu}
        --nlp.lang ${vars.lang} --vars.vectors "${vars.vectors}"
        --paths.train corpus/trees/medium-voted.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
      - >-
        python -m spacy_struct ensemble configs/trees_grammar.cfg -o training/trees/voters/grammar/freed
        --models 2 --jobs ${vars.jobs} --gpu-id ${vars.gpu}
        --nlp.lang ${vars.lang} --vars.vectors "${vars.vectors}"
        --components.diora_constituency.model.guidance 0.0 --components.diora_constituency.model.warmup_steps 800
        --paths.train corpus/trees/medium-voted.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
    deps: [configs/trees_grammar.cfg, corpus/trees/medium.spacy, training/trees/voters/diora]
    outputs: [training/trees/voters/grammar]

  - name: label-trees
    help: "Label longer sentences by the grammars' vote"
    script:
      - python -m spacy_struct convert corpus/trees/long.spacy --sample 48000 -o corpus/trees/long-sample.spacy
      - >-
        python -m spacy_struct vote "training/trees/voters/grammar/*/*/model-last" --jobs ${vars.jobs}
        -i corpus/trees/long-sample.spacy -o corpus/trees/long-voted.spacy
    deps: [corpus/trees/long.spacy, training/trees/voters/grammar]
    outputs: [corpus/trees/long-voted.spacy]

  - name: train-trees
    help: "Distil that vote into the fast parser, beside the first DIORA model"
    script:
      - >-
        python -m spacy train configs/trees_distilled.cfg -o training/trees/distilled --gpu-id ${vars.gpu}
        --nlp.lang ${vars.lang} --vars.vectors "${vars.vectors}" --vars.branching ${vars.branching}
        --paths.diora training/trees/voters/diora/1/model-last
        --paths.train corpus/trees/long-voted.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
    deps: [configs/trees_distilled.cfg, corpus/trees/long-voted.spacy]
    outputs: [training/trees/distilled/model-last]

  - name: evaluate-trees
    help: "Score its trees and phrase vectors on GUM and CRAFT"
    script:
      - >-
        python -m spacy_struct evaluate training/trees/distilled/model-last corpus/trees/gum-${vars.split}.spacy
        -o metrics/trees-gum-${vars.split}.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate training/trees/distilled/model-last corpus/trees/craft-${vars.split}.spacy
        --no-similarity -o metrics/trees-craft-${vars.split}.json --gpu-id ${vars.gpu}

  - name: evaluate-trees-grammars
    help: "Score the grammars that it learned from, and their vote, on vars.treebank"
    script:
      - >-
        python -m spacy_struct evaluate "training/trees/voters/grammar/*/*/model-last" "${vars.treebank}"
        --no-similarity -o metrics/trees-grammar.json --gpu-id ${vars.gpu}

  - name: package-trees
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/trees/distilled/model-last packages --name trees
        --version ${vars.version} --build wheel --force

  - name: bundle-trees
    help: "Replace the package's own en_trees pipeline"
    script:
      - >-
        python -m spacy_struct bundle training/trees/distilled/model-last --meta configs/en_trees.json
        -o spacy_struct/pretrained/en_trees

  - name: train-trees-ablation
    help: "Train the paper's model, and ours with no prior, one and both, three times each"
    script:
      - >-
        python -m spacy_struct ensemble configs/diora_paper.cfg -o training/trees/ablation/paper
        --jobs ${vars.jobs} --gpu-id ${vars.gpu} --training.max_steps 400
        --paths.train corpus/trees/short.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
      - >-
        python -m spacy_struct ensemble configs/trees_diora.cfg -o training/trees/ablation/plain
        --jobs ${vars.jobs} --gpu-id ${vars.gpu} --vars.branching none
        --components.diora_constituency.model.punctuation_prior 0.0
        --components.diora_constituency.attach_trailing_punctuation false
        --paths.train corpus/trees/short.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
      - >-
        python -m spacy_struct ensemble configs/trees_diora.cfg -o training/trees/ablation/punctuation
        --jobs ${vars.jobs} --gpu-id ${vars.gpu} --vars.branching none
        --paths.train corpus/trees/short.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}
      - >-
        python -m spacy_struct ensemble configs/trees_diora.cfg -o training/trees/ablation/branching
        --jobs ${vars.jobs} --gpu-id ${vars.gpu}
        --paths.train corpus/trees/short.spacy --paths.dev corpus/trees/short.spacy ${vars.overrides}

  - name: compare-trees
    help: "Score each stage on vars.treebank"
    script:
      - >-
        python -m spacy_struct evaluate "training/trees/ablation/paper/*/model-last" "${vars.treebank}"
        --no-similarity --punctuation-prior 0 -o metrics/trees-paper.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate "training/trees/ablation/plain/*/model-last" "${vars.treebank}"
        --no-similarity --punctuation-prior 0 -o metrics/trees-plain.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate "training/trees/ablation/punctuation/*/model-last" "${vars.treebank}"
        --no-similarity -o metrics/trees-punctuation.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate "training/trees/ablation/branching/*/model-last" "${vars.treebank}"
        --no-similarity -o metrics/trees-branching.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate "${vars.parser}" "${vars.treebank}"
        --no-similarity -o metrics/trees-distilled.json --gpu-id ${vars.gpu}

  - name: score-treebank
    help: "Parsing, recall per label and phrase similarity, on vars.treebank"
    script:
      - >-
        python -m spacy_struct evaluate "${vars.parser}" "${vars.treebank}"
        -o metrics/treebank.json --gpu-id ${vars.gpu}

  - name: score-entity-types
    help: "Phrase similarity on CDR's entity types. Run convert-dhg first"
    script:
      - >-
        python -m spacy_struct evaluate "${vars.parser}" corpus/cdr/${vars.split}.spacy
        -o metrics/entity-types-${vars.split}.json --gpu-id ${vars.gpu}

  - name: convert-diora
    help: "Gather raw English text, and GUM's trees for scoring"
    script:
      - python -m spacy_struct assets wiki-split onestop ewt gum --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/wiki-split/*.tsv" "${vars.data}/UD_English-EWT/en_ewt-ud-train.conllu"
        "${vars.data}/OneStopEnglishCorpus/*/Adv-Txt" "${vars.data}/OneStopEnglishCorpus/*/Ele-Txt"
        -o corpus/diora/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/gum/const/GUM_academic_*"
        "${vars.data}/gum/const/GUM_bio_*"
        "${vars.data}/gum/const/GUM_interview_*" -o corpus/diora/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/gum/const/GUM_court_*"
        "${vars.data}/gum/const/GUM_news_*"
        "${vars.data}/gum/const/GUM_voyage_*" -o corpus/diora/test.spacy

  - name: train-diora
    help: "Train DIORA on the words alone"
    script:
      - >-
        python -m spacy train configs/diora.cfg -o training/diora --gpu-id ${vars.gpu}
        --paths.train corpus/diora/train.spacy --paths.dev corpus/diora/dev.spacy ${vars.overrides}
    deps: [configs/diora.cfg, corpus/diora/train.spacy, corpus/diora/dev.spacy]
    outputs: [training/diora/model-best]

  - name: evaluate-diora
    help: "Score trees and phrase vectors on GUM"
    script:
      - >-
        python -m spacy_struct evaluate training/diora/model-best corpus/diora/${vars.split}.spacy
        -o metrics/diora-${vars.split}.json --gpu-id ${vars.gpu}

  - name: package-diora
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/diora/model-best packages --name diora
        --version ${vars.version} --build wheel --force

  - name: convert-dhg
    help: "Convert the CDR corpus"
    script:
      - python -m spacy_struct assets cdr --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/cdr/CDR_TrainingSet.PubTator.txt.gz"
        -o corpus/cdr/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/cdr/CDR_DevelopmentSet.PubTator.txt.gz"
        -o corpus/cdr/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/cdr/CDR_TestSet.PubTator.txt.gz"
        -o corpus/cdr/test.spacy

  - name: train-dhg
    help: "Train DHG-LSTM"
    script:
      - >-
        python -m spacy train configs/dhg_lstm.cfg -o training/dhg --gpu-id ${vars.gpu}
        --paths.train corpus/cdr/train.spacy --paths.dev corpus/cdr/dev.spacy ${vars.overrides}
    deps: [configs/dhg_lstm.cfg, corpus/cdr/train.spacy, corpus/cdr/dev.spacy]
    outputs: [training/dhg/model-best]

  - name: evaluate-dhg
    help: "Score relations, given gold mentions"
    script:
      - >-
        python -m spacy_struct evaluate training/dhg/model-best corpus/cdr/${vars.split}.spacy
        -o metrics/dhg-${vars.split}.json --gpu-id ${vars.gpu}

  - name: package-dhg
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/dhg/model-best packages --name dhg
        --version ${vars.version} --build wheel --force

  - name: train-mentions
    help: "Train the entity recogniser and the linker on CDR's train and dev sets"
    script:
      - python -m spacy_struct convert corpus/cdr/train.spacy corpus/cdr/dev.spacy -o corpus/cdr/train-dev.spacy
      - >-
        python -m spacy train configs/mentions.cfg -o training/chem-disease/mentions --gpu-id ${vars.gpu}
        --paths.train corpus/cdr/train-dev.spacy --paths.dev corpus/cdr/dev.spacy ${vars.overrides}
    deps: [configs/mentions.cfg, corpus/cdr/train.spacy, corpus/cdr/dev.spacy]
    outputs: [corpus/cdr/train-dev.spacy, training/chem-disease/mentions/model-last]

  - name: tune-chem-disease
    help: "Train the relation model on the train set and filled templates, so that dev can choose a threshold"
    script:
      - >-
        python -m spacy_struct fill configs/chem_disease_templates.yml corpus/cdr/train.spacy
        --count 750 -o corpus/cdr/filled.spacy
      - python -m spacy_struct convert corpus/cdr/train.spacy corpus/cdr/filled.spacy -o corpus/cdr/tuning.spacy
      - >-
        python -m spacy train configs/dhg.cfg -o training/chem-disease/tuning --gpu-id ${vars.gpu}
        --paths.train corpus/cdr/tuning.spacy --paths.dev corpus/cdr/dev.spacy
        --training.batcher.size 20 ${vars.overrides}
    deps: [configs/dhg.cfg, configs/chem_disease_templates.yml, corpus/cdr/train.spacy, corpus/cdr/dev.spacy]
    outputs: [training/chem-disease/tuning/model-last]

  - name: train-chem-disease
    help: "Train it on train and dev, for as many epochs, and assemble the pipeline"
    script:
      - >-
        python -m spacy_struct fill configs/chem_disease_templates.yml corpus/cdr/train-dev.spacy
        --count 1500 -o corpus/cdr/filled.spacy
      - python -m spacy_struct convert corpus/cdr/train-dev.spacy corpus/cdr/filled.spacy -o corpus/cdr/final.spacy
      - >-
        python -m spacy train configs/dhg.cfg -o training/chem-disease/relations --gpu-id ${vars.gpu}
        --paths.train corpus/cdr/final.spacy --paths.dev corpus/cdr/dev.spacy --training.batcher.size 20
        --training.optimizer.learn_rate.total_steps 1400 ${vars.overrides}
      - >-
        python -m spacy_struct tune training/chem-disease/tuning/model-last corpus/cdr/dev.spacy
        --apply-to training/chem-disease/relations/model-last -o training/chem-disease/relations/tuned
      - >-
        python -m spacy assemble configs/chem_disease.cfg training/chem-disease/pipeline
        --paths.mentions training/chem-disease/mentions/model-last
        --paths.relations training/chem-disease/relations/tuned

  - name: evaluate-chem-disease
    help: "Score it on CDR's test set, from gold mentions and from raw text"
    script:
      - >-
        python -m spacy_struct evaluate training/chem-disease/pipeline corpus/cdr/test.spacy
        --given words,mentions -o metrics/chem-disease-gold.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate training/chem-disease/pipeline corpus/cdr/test.spacy
        --given text -o metrics/chem-disease.json --gpu-id ${vars.gpu}

  - name: package-chem-disease
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/chem-disease/pipeline packages --name chem_disease
        --version ${vars.version} --build wheel --force

  - name: bundle-chem-disease
    help: "Replace the package's own en_chem_disease pipeline"
    script:
      - >-
        python -m spacy_struct bundle training/chem-disease/pipeline --meta configs/en_chem_disease.json
        -o spacy_struct/pretrained/en_chem_disease

  - name: train-dhg-transformer
    help: "Fine-tune vars.encoder under the relation model. A fifth of dev is kept back, to tune the threshold"
    script:
      - python -m spacy_struct convert corpus/cdr/dev.spacy --take 1-400 -o corpus/cdr/dev-seen.spacy
      - python -m spacy_struct convert corpus/cdr/dev.spacy --take 401-500 -o corpus/cdr/dev-kept.spacy
      - >-
        python -m spacy_struct fill configs/chem_disease_templates.yml corpus/cdr/train.spacy
        --count 900 -o corpus/cdr/transformer-filled.spacy
      - >-
        python -m spacy_struct convert corpus/cdr/train.spacy corpus/cdr/dev-seen.spacy
        corpus/cdr/transformer-filled.spacy -o corpus/cdr/transformer.spacy
      - >-
        python -m spacy train configs/dhg_transformer.cfg -o training/dhg-transformer --gpu-id ${vars.gpu}
        --vars.encoder "${vars.encoder}" --training.batcher.size 8
        --paths.train corpus/cdr/transformer.spacy --paths.dev corpus/cdr/dev-kept.spacy ${vars.overrides}
      - >-
        python -m spacy_struct tune training/dhg-transformer/model-last corpus/cdr/dev-kept.spacy
        -o training/dhg-transformer/tuned

  - name: evaluate-dhg-transformer
    help: "Score its relations on CDR's test set, given gold mentions"
    script:
      - >-
        python -m spacy_struct evaluate training/dhg-transformer/tuned corpus/cdr/test.spacy
        -o metrics/dhg-transformer.json --gpu-id ${vars.gpu}

  - name: parse-cdr
    help: "Add the dependency parses of vars.english, for the WWD edges"
    script:
      - python -m spacy_struct parse "${vars.english}" corpus/cdr/train.spacy -o corpus/cdr/train-parsed.spacy
      - python -m spacy_struct parse "${vars.english}" corpus/cdr/dev.spacy -o corpus/cdr/dev-parsed.spacy

  - name: compare-dhg
    help: "Train the paper's model without each part and edge type, and at each depth"
    script:
      - >-
        python -m spacy_struct experiment experiments/dhg.yml -o training/dhg-ablation
        --train corpus/cdr/train-parsed.spacy --dev corpus/cdr/dev-parsed.spacy --gpu-id ${vars.gpu}

  - name: convert-redocred
    help: "Cut Re-DocRED's dev file into train and dev sets"
    script:
      - python -m spacy_struct assets redocred --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/Re-DocRED/data/dev_revised.json"
        --take 1-400 -o corpus/redocred/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/Re-DocRED/data/dev_revised.json"
        --take 401-500 -o corpus/redocred/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/Re-DocRED/data/test_revised.json"
        -o corpus/redocred/test.spacy

  - name: train-redocred
    help: "Train the relation model, and tune its threshold on dev"
    script:
      - >-
        python -m spacy train configs/dhg.cfg -o training/redocred --gpu-id ${vars.gpu}
        --corpora.train.given '["words","sentences","mentions"]' --training.dropout 0.2
        --training.optimizer.learn_rate.total_steps 500
        --paths.train corpus/redocred/train.spacy --paths.dev corpus/redocred/dev.spacy ${vars.overrides}
      - python -m spacy_struct tune training/redocred/model-last corpus/redocred/dev.spacy -o training/redocred/tuned

  - name: evaluate-redocred
    help: "Score its relations, given gold mentions"
    script:
      - >-
        python -m spacy_struct evaluate training/redocred/tuned corpus/redocred/${vars.split}.spacy
        -o metrics/redocred-${vars.split}.json --gpu-id ${vars.gpu}

  - name: convert-prodigy
    help: "Cut the Prodigy export into train, dev and test sets"
    script:
      - python -m spacy_struct assets prodigy --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/projects/tutorials/rel_component/assets/annotations.jsonl"
        --take 1-90 -o corpus/prodigy/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/projects/tutorials/rel_component/assets/annotations.jsonl"
        --take 91-115 -o corpus/prodigy/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/projects/tutorials/rel_component/assets/annotations.jsonl"
        --take 116-149 -o corpus/prodigy/test.spacy

  - name: train-prodigy
    help: "Train the relation model, and tune its threshold on dev"
    script:
      - >-
        python -m spacy train configs/dhg.cfg -o training/prodigy --gpu-id ${vars.gpu}
        --components.dhg_relations.symmetric '["Binds"]' --components.dhg_relations.model.excerpts 0
        --training.optimizer.learn_rate.total_steps 300
        --paths.train corpus/prodigy/train.spacy --paths.dev corpus/prodigy/dev.spacy ${vars.overrides}
      - python -m spacy_struct tune training/prodigy/model-last corpus/prodigy/dev.spacy -o training/prodigy/tuned

  - name: evaluate-prodigy
    help: "Score its relations, given gold mentions"
    script:
      - >-
        python -m spacy_struct evaluate training/prodigy/tuned corpus/prodigy/${vars.split}.spacy
        -o metrics/prodigy-${vars.split}.json --gpu-id ${vars.gpu}

  - name: convert-uyghur
    help: "Convert UD_Uyghur-UDT"
    script:
      - python -m spacy_struct assets uyghur --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-train.conllu"
        --group 4 -o corpus/uyghur/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-dev.conllu"
        --group 4 -o corpus/uyghur/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-test.conllu"
        --group 4 -o corpus/uyghur/test.spacy

  - name: train-uyghur
    help: "Train the parser on UD_Uyghur-UDT"
    script:
      - >-
        python -m spacy train configs/arc_eager.cfg -o training/uyghur --gpu-id ${vars.gpu}
        --paths.train corpus/uyghur/train.spacy --paths.dev corpus/uyghur/dev.spacy ${vars.overrides}
    deps: [configs/arc_eager.cfg, corpus/uyghur/train.spacy, corpus/uyghur/dev.spacy]
    outputs: [training/uyghur/model-best]

  - name: evaluate-uyghur
    help: "Score the parser, given gold words, sentences and UPOS"
    script:
      - >-
        python -m spacy_struct evaluate training/uyghur/model-best corpus/uyghur/${vars.split}.spacy
        --given words,sentences,tags -o metrics/uyghur-${vars.split}.json --gpu-id ${vars.gpu}

  - name: package-uyghur
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/uyghur/model-best packages --name uyghur
        --version ${vars.version} --build wheel --force

  - name: convert-ewt
    help: "Convert UD_English-EWT"
    script:
      - python -m spacy_struct assets ewt --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/UD_English-EWT/en_ewt-ud-train.conllu"
        --group 4 -o corpus/ewt/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/UD_English-EWT/en_ewt-ud-dev.conllu"
        --group 4 -o corpus/ewt/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/UD_English-EWT/en_ewt-ud-test.conllu"
        --group 4 -o corpus/ewt/test.spacy

  - name: train-ewt
    help: "Train the parser on UD_English-EWT"
    script:
      - >-
        python -m spacy train configs/arc_eager_large.cfg -o training/ewt --gpu-id ${vars.gpu}
        --paths.train corpus/ewt/train.spacy --paths.dev corpus/ewt/dev.spacy ${vars.overrides}
    deps: [configs/arc_eager_large.cfg, corpus/ewt/train.spacy, corpus/ewt/dev.spacy]
    outputs: [training/ewt/model-best]

  - name: evaluate-ewt
    help: "Score the parser, given gold words, sentences and UPOS"
    script:
      - >-
        python -m spacy_struct evaluate training/ewt/model-best corpus/ewt/${vars.split}.spacy
        --given words,sentences,tags -o metrics/ewt-${vars.split}.json --gpu-id ${vars.gpu}

  - name: package-ewt
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/ewt/model-best packages --name ewt
        --version ${vars.version} --build wheel --force

  - name: convert-tibetan
    help: "Split the Tibetan pages, and complete the annotated training pages' trees"
    script:
      - python -m spacy_struct assets tibetan --data "${vars.data}"
      - >-
        python -m spacy_struct convert "${vars.data}/classical-tibetan-corpus/brat/bu_ston"
        "${vars.data}/classical-tibetan-corpus/brat/marpa"
        "${vars.data}/classical-tibetan-corpus/brat/mdzangs_blun"
        "${vars.data}/classical-tibetan-corpus/brat/mila"
        --folds 1,2,3,4,6,7,8,9/10 --min-attached 0.1 -o corpus/tibetan/train.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/classical-tibetan-corpus/brat/bu_ston"
        "${vars.data}/classical-tibetan-corpus/brat/marpa"
        "${vars.data}/classical-tibetan-corpus/brat/mdzangs_blun"
        "${vars.data}/classical-tibetan-corpus/brat/mila"
        --folds 5/10 --min-attached 0.1 -o corpus/tibetan/dev.spacy
      - >-
        python -m spacy_struct convert "${vars.data}/classical-tibetan-corpus/brat/bu_ston"
        "${vars.data}/classical-tibetan-corpus/brat/marpa"
        "${vars.data}/classical-tibetan-corpus/brat/mdzangs_blun"
        "${vars.data}/classical-tibetan-corpus/brat/mila"
        --folds 0/10 --min-attached 0.1 -o corpus/tibetan/test.spacy
      - python -m spacy_struct convert corpus/tibetan/train.spacy --with-arcs -o corpus/tibetan/partial.spacy
      - python -m spacy_struct convert corpus/tibetan/train.spacy --without-arcs -o corpus/tibetan/unparsed.spacy
      - >-
        python -m spacy_struct convert corpus/tibetan/partial.spacy --complete-tibetan
        -o corpus/tibetan/complete.spacy

  - name: train-tibetan-segmenter
    help: "Train the word segmenter and tagger"
    script:
      - >-
        python -m spacy train configs/tibetan_segmenter.cfg -o training/tibetan-segmenter --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/train.spacy --paths.dev corpus/tibetan/dev.spacy ${vars.overrides}
    deps: [configs/tibetan_segmenter.cfg, corpus/tibetan/train.spacy, corpus/tibetan/dev.spacy]
    outputs: [training/tibetan-segmenter/model-best]

  - name: train-tibetan-teachers
    help: "Train four parsers that read gold tags and features"
    script:
      - >-
        python -m spacy train configs/tibetan_teacher.cfg -o training/tibetan-teachers/1 --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/complete.spacy --paths.dev corpus/tibetan/dev.spacy
        --system.seed 1 ${vars.overrides}
      - >-
        python -m spacy train configs/tibetan_teacher.cfg -o training/tibetan-teachers/2 --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/complete.spacy --paths.dev corpus/tibetan/dev.spacy
        --system.seed 2 ${vars.overrides}
      - >-
        python -m spacy train configs/tibetan_teacher.cfg -o training/tibetan-teachers/3 --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/complete.spacy --paths.dev corpus/tibetan/dev.spacy
        --system.seed 3 ${vars.overrides}
      - >-
        python -m spacy train configs/tibetan_teacher.cfg -o training/tibetan-teachers/4 --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/complete.spacy --paths.dev corpus/tibetan/dev.spacy
        --system.seed 4 ${vars.overrides}
    deps: [configs/tibetan_teacher.cfg, corpus/tibetan/complete.spacy]
    outputs: [training/tibetan-teachers]

  - name: label-tibetan
    help: "Label the training pages that have no arcs by the teachers' vote, and complete the trees"
    script:
      - >-
        python -m spacy_struct vote
        training/tibetan-teachers/1/model-last
        training/tibetan-teachers/2/model-last
        training/tibetan-teachers/3/model-last
        training/tibetan-teachers/4/model-last
        -i corpus/tibetan/unparsed.spacy --labels-from corpus/tibetan/partial.spacy
        --min-votes 3 -o corpus/tibetan/voted.spacy
      - >-
        python -m spacy_struct convert corpus/tibetan/voted.spacy --complete-tibetan
        -o corpus/tibetan/silver.spacy
      - >-
        python -m spacy_struct convert corpus/tibetan/complete.spacy corpus/tibetan/silver.spacy
        -o corpus/tibetan/mixed.spacy
    deps: [training/tibetan-teachers, corpus/tibetan/unparsed.spacy, corpus/tibetan/complete.spacy]
    outputs: [corpus/tibetan/mixed.spacy]

  - name: train-tibetan
    help: "Train the fast parser on both, behind the segmenter"
    script:
      - >-
        python -m spacy train configs/tibetan_parser.cfg -o training/tibetan --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/mixed.spacy --paths.dev corpus/tibetan/dev.spacy
        --paths.segmenter training/tibetan-segmenter/model-best ${vars.overrides}
    deps: [configs/tibetan_parser.cfg, corpus/tibetan/mixed.spacy, corpus/tibetan/dev.spacy, training/tibetan-segmenter/model-best]
    outputs: [training/tibetan/model-best]

  - name: evaluate-tibetan
    help: "Score the pipeline from raw text, and the parser from gold words and UPOS"
    script:
      - >-
        python -m spacy_struct evaluate training/tibetan/model-best corpus/tibetan/${vars.split}.spacy
        -o metrics/tibetan-${vars.split}.json --gpu-id ${vars.gpu}
      - >-
        python -m spacy_struct evaluate training/tibetan/model-best corpus/tibetan/${vars.split}.spacy
        --given words,tags -o metrics/tibetan-gold-${vars.split}.json --gpu-id ${vars.gpu}

  - name: package-tibetan
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/tibetan/model-best packages --name tibetan
        --version ${vars.version} --build wheel --force

  - name: bundle-tibetan
    help: "Replace the package's own bo_classical pipeline"
    script:
      - >-
        python -m spacy_struct bundle training/tibetan/model-best --meta configs/bo_classical.json
        -o spacy_struct/pretrained/bo_classical

  - name: train-tibetan-partial
    help: "Train on the annotators' arcs alone, with no rules"
    script:
      - >-
        python -m spacy train configs/tibetan_partial.cfg -o training/tibetan-partial --gpu-id ${vars.gpu}
        --paths.train corpus/tibetan/partial.spacy --paths.dev corpus/tibetan/dev.spacy ${vars.overrides}
    deps: [configs/tibetan_partial.cfg, corpus/tibetan/partial.spacy, corpus/tibetan/dev.spacy]
    outputs: [training/tibetan-partial/model-best]

  - name: evaluate-tibetan-partial
    help: "Score that parser, given gold words and UPOS"
    script:
      - >-
        python -m spacy_struct evaluate training/tibetan-partial/model-best corpus/tibetan/${vars.split}.spacy
        --given words,tags -o metrics/tibetan-partial-${vars.split}.json --gpu-id ${vars.gpu}

  - name: compare-attention
    help: "Train the base state and each attention addition, with and without tags"
    script:
      - >-
        python -m spacy_struct experiment experiments/attention.yml -o training/attention
        --train corpus/tibetan/complete.spacy --dev corpus/tibetan/dev.spacy --gpu-id ${vars.gpu}

  - name: train-custom
    help: "Train any config on your own files: set vars.config, vars.train and vars.dev"
    script:
      - >-
        python -m spacy train "${vars.config}" -o training/custom --gpu-id ${vars.gpu}
        --paths.train "${vars.train}" --paths.dev "${vars.dev}" ${vars.overrides}

  - name: evaluate-custom
    help: "Score it on vars.dev"
    script:
      - >-
        python -m spacy_struct evaluate training/custom/model-best "${vars.dev}"
        -o metrics/custom.json --gpu-id ${vars.gpu}

  - name: package-custom
    help: "Build an installable wheel in packages/"
    script:
      - >-
        python -m spacy package training/custom/model-best packages --name custom
        --version ${vars.version} --build wheel --force

  - name: smoke
    help: "Train and score all three components on the tiny corpora in examples/"
    script:
      - python -m spacy_struct convert examples -o corpus/smoke.spacy
      - >-
        python -m spacy train configs/smoke.cfg -o training/smoke --gpu-id ${vars.gpu}
        --paths.train corpus/smoke.spacy --paths.dev corpus/smoke.spacy
      - >-
        python -m spacy_struct evaluate training/smoke/model-last corpus/smoke.spacy
        -o metrics/smoke.json --gpu-id ${vars.gpu}

# `corpus` and `unpack` are read by `spacy-struct assets`, which each convert step runs first.
assets:
  # Classical Tibetan corpus (Garrett, Hill, Rode, Solmsdorf and Wangyal), CC BY 4.0
  - corpus: tibetan
    dest: "${vars.data}/classical-tibetan-corpus.zip"
    url: "https://codeload.github.com/tibetan-nlp/classical-tibetan-corpus/zip/ef1be0ab6cd226e6f5dff6371a2d1903b21c147b"
    unpack:
      folder: classical-tibetan-corpus
      checksum: "0d1839c7ea3d93c16cb7f8204444df5e"
      files:
        - "brat/bu_ston/*.ann"
        - "brat/bu_ston/*.txt"
        - "brat/marpa/*.ann"
        - "brat/marpa/*.txt"
        - "brat/mdzangs_blun/*.ann"
        - "brat/mdzangs_blun/*.txt"
        - "brat/mila/*.ann"
        - "brat/mila/*.txt"
  # Universal Dependencies, Uyghur-UDT, CC BY-SA 4.0
  - corpus: uyghur
    dest: "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-train.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Uyghur-UDT/24eb080e4832169315ffb5411beb6cbc8f0372c4/ug_udt-ud-train.conllu"
    checksum: "34515d832d5005b7358d54ee83c9d82a"
  - corpus: uyghur
    dest: "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-dev.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Uyghur-UDT/24eb080e4832169315ffb5411beb6cbc8f0372c4/ug_udt-ud-dev.conllu"
    checksum: "dee280d1bd6ad057ff95f343249206e3"
  - corpus: uyghur
    dest: "${vars.data}/UD_Uyghur-UDT/ug_udt-ud-test.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Uyghur-UDT/24eb080e4832169315ffb5411beb6cbc8f0372c4/ug_udt-ud-test.conllu"
    checksum: "8111efd643f0fe5fac77dac21d3a0c88"
  # Universal Dependencies, English-EWT, CC BY-SA 4.0
  - corpus: ewt
    dest: "${vars.data}/UD_English-EWT/en_ewt-ud-train.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-train.conllu"
    checksum: "fa9865539033efcf99ea90f8b93d6646"
  - corpus: ewt
    dest: "${vars.data}/UD_English-EWT/en_ewt-ud-dev.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-dev.conllu"
    checksum: "cb1da95ff28a449cb9bc286c922e15e1"
  - corpus: ewt
    dest: "${vars.data}/UD_English-EWT/en_ewt-ud-test.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-test.conllu"
    checksum: "01630da0129f8600ef761dbcfd18b9e2"
  # BioCreative V chemical-disease relations (NCBI), public domain
  - corpus: cdr
    dest: "${vars.data}/cdr/CDR_TrainingSet.PubTator.txt.gz"
    url: "https://raw.githubusercontent.com/patverga/bran/32378da8ac339393d9faa2ff2d50ccb3b379e9a2/data/cdr/CDR_TrainingSet.PubTator.txt.gz"
    checksum: "b9505452e350172e663d32b6f4a52d96"
  - corpus: cdr
    dest: "${vars.data}/cdr/CDR_DevelopmentSet.PubTator.txt.gz"
    url: "https://raw.githubusercontent.com/patverga/bran/32378da8ac339393d9faa2ff2d50ccb3b379e9a2/data/cdr/CDR_DevelopmentSet.PubTator.txt.gz"
    checksum: "e26ac94e22d5aa679061d29a0887c41f"
  - corpus: cdr
    dest: "${vars.data}/cdr/CDR_TestSet.PubTator.txt.gz"
    url: "https://raw.githubusercontent.com/patverga/bran/32378da8ac339393d9faa2ff2d50ccb3b379e9a2/data/cdr/CDR_TestSet.PubTator.txt.gz"
    checksum: "cd70f4039634d8eb75a38f2d7dd0d538"
  # Re-DocRED (Tan, Xu, Bing, Ng and Aljunied), MIT
  - corpus: redocred
    dest: "${vars.data}/Re-DocRED/data/dev_revised.json"
    url: "https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data/dev_revised.json"
    checksum: "99f5fda2cd7c32fcd974a623fe3b9bcb"
  - corpus: redocred
    dest: "${vars.data}/Re-DocRED/data/test_revised.json"
    url: "https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data/test_revised.json"
    checksum: "0e4f0c35e8c62aed53a4c3a897fe7b48"
  # The Prodigy export of spaCy's relation tutorial (Explosion), MIT
  - corpus: prodigy
    dest: "${vars.data}/projects/tutorials/rel_component/assets/annotations.jsonl"
    url: "https://raw.githubusercontent.com/explosion/projects/504e1e428238a08fb038c04af04ea4b3b34756af/tutorials/rel_component/assets/annotations.jsonl"
    checksum: "82bb4d1828057a91dd86085f70fb4991"
  # WikiSplit (Google Research), CC BY-SA 4.0
  - corpus: wiki-split
    dest: "${vars.data}/wiki-split/tune.tsv"
    url: "https://raw.githubusercontent.com/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde/tune.tsv"
    checksum: "60768f175428ff746ddf474acf82f72c"
  - corpus: wiki-split
    dest: "${vars.data}/wiki-split/validation.tsv"
    url: "https://raw.githubusercontent.com/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde/validation.tsv"
    checksum: "a43d3047bd937aff2b878ebfabeb796e"
  - corpus: wiki-split
    dest: "${vars.data}/wiki-split/test.tsv"
    url: "https://raw.githubusercontent.com/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde/test.tsv"
    checksum: "7ef534978f919069d0159afdf92626c0"
  # OneStopEnglish (Vajjala and Lučić), CC BY-SA 4.0
  - corpus: onestop
    dest: "${vars.data}/OneStopEnglishCorpus.zip"
    url: "https://codeload.github.com/nishkalavallabhi/OneStopEnglishCorpus/zip/37f8db3945cd2f3cc0caafe45674147b224349be"
    unpack:
      folder: OneStopEnglishCorpus
      checksum: "7d6fe5558079616a36e1f97d17fcabb1"
      files:
        - "Texts-SeparatedByReadingLevel/Adv-Txt/*.txt"
        - "Texts-SeparatedByReadingLevel/Ele-Txt/*.txt"
  # GUM (Georgetown University), CC BY and CC BY-SA. Scored on, never trained on.
  - corpus: gum
    dest: "${vars.data}/gum.zip"
    url: "https://codeload.github.com/amir-zeldes/gum/zip/72ce5ac14978a324c2fd18d49484e65292cbe316"
    unpack:
      folder: gum
      checksum: "127d4c50a10fac7b6a8ce0714e92330a"
      files:
        - "const/GUM_academic_*.ptb"
        - "const/GUM_bio_*.ptb"
        - "const/GUM_interview_*.ptb"
        - "const/GUM_court_*.ptb"
        - "const/GUM_news_*.ptb"
        - "const/GUM_voyage_*.ptb"
  # CRAFT (University of Colorado), CC BY 3.0. Only the words of its training articles are trained on.
  - corpus: craft
    dest: "${vars.data}/CRAFT.zip"
    url: "https://codeload.github.com/UCDenver-ccp/CRAFT/zip/2abe82b8bb8089448b84937d5f61d8c218011322"
    unpack:
      folder: CRAFT
      checksum: "51d18a6162855e909e03884c8042781d"
      files:
        - "articles/ids/craft-ids-dev.txt"
        - "articles/ids/craft-ids-test.txt"
        - "articles/ids/craft-ids-train.txt"
        - "structural-annotation/treebank/penn/*.tree"
