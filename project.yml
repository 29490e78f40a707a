title: "spacy-prereq"
description: "Trains the shipped model from its sources, and reruns the two papers' experiments."

vars:
  archives: ""  # folders, joined as in PATH, of NAME.tar.xz books and tutorials and .deb manuals, in place of downloads
  courses: ""  # a folder that holds the metacademy and opendsa courses, for the second paper's last experiment
  version: "0.2.0"

directories: ["corpus", "training", "metrics", "packages", "results"]

workflows:
  quick: [fetch-quick, train-quick, package-quick]
  all: [fetch-roles, corpus, train, evaluate, package]
  release: [fetch, lexicon, corpus, train, validate-roles, ship, teaching, ordering, piles, audit-weights, goal-weights, paper-weights]
  papers: [fetch-papers, changuel, labutov]

commands:
  - name: fetch
    help: "Fetch all the books, manuals and tutorials at their pinned versions, and verify them"
    script: ["python -m spacy_prereq.training fetch assets '--archives=${vars.archives}'"]

  - name: fetch-roles
    help: "Only those whose terms are labelled"
    script: ["python -m spacy_prereq.training fetch assets --for roles '--archives=${vars.archives}'"]

  - name: fetch-papers
    help: "Only the books of the papers' experiments"
    script: ["python -m spacy_prereq.training fetch assets --for papers '--archives=${vars.archives}'"]

  - name: fetch-quick
    help: "Only one book to train on, and one to test on"
    script: ["python -m spacy_prereq.training fetch assets --for quick '--archives=${vars.archives}'"]

  - name: lexicon
    help: "Cut spacy-lookups-data's frequencies and clusters down to the shipped lexicon"
    script: ["python -m spacy_prereq.training lexicon"]
    deps: [spacy_prereq/training/lexicon.py, spacy_prereq/text, spacy_prereq/lang]
    outputs: [spacy_prereq/model/lexicon.npy, spacy_prereq/model/words.npy, spacy_prereq/model/irregular.json]

  - name: corpus
    help: "Turn the books into labelled Docs, the test books without their emphasis"
    script: ["python -m spacy_prereq.training corpus assets corpus --for roles"]
    deps: [assets/books.tsv, assets/manuals.tsv, assets/books]
    outputs: [corpus/train, corpus/test]

  # There is one checkpoint, so `paths.dev` chooses nothing. It only gives meta.json its scores.
  - name: train
    help: "Fit the term finder and the default classifier, from nothing"
    script:
      - >-
        python -m spacy train configs/default.cfg --output training --paths.train corpus/train --paths.dev corpus/test
        --components.prereq_roles.classifier.afresh true --initialize.components.prereq_concepts.afresh true
    deps: [configs/default.cfg, corpus/train, corpus/test]
    outputs: [training/model-best]

  - name: evaluate
    help: "Score the trained pipeline on books that it has not seen, without their emphasis"
    script: ["python -m spacy evaluate training/model-best corpus/test --spans-key concepts --output metrics/test.json"]
    deps: [training/model-best, corpus/test]
    outputs: [metrics/test.json]

  - name: package
    help: "Build the trained pipeline into an installable wheel"
    script:
      - "python -m spacy package training/model-best packages --name prereq_default --version ${vars.version} --build wheel --force"
    deps: [training/model-best]
    outputs_no_cache: ["packages/en_prereq_default-${vars.version}/dist"]

  - name: train-quick
    help: "Fit the same on one book, and score it on another, to check that it runs. One book makes a poor model"
    script:
      - "python -m spacy_prereq.training corpus assets corpus/quick --for quick"
      - >-
        python -m spacy train configs/default.cfg --output training/quick
        --paths.train corpus/quick/train --paths.dev corpus/quick/test
        --components.prereq_roles.classifier.afresh true --initialize.components.prereq_concepts.afresh true
    deps: [configs/default.cfg, assets/books.tsv]
    outputs: [training/quick/model-best]

  - name: package-quick
    help: "Build that pipeline into an installable wheel"
    script:
      - "python -m spacy package training/quick/model-best packages --name prereq_quick --version ${vars.version} --build wheel --force"
    deps: [training/quick/model-best]
    outputs_no_cache: ["packages/en_prereq_quick-${vars.version}/dist"]

  - name: validate-roles
    help: "Cross-validate the classifier, with an ablation"
    script: ["python -m spacy_prereq.training validate-roles training/model-best corpus metrics/roles.json --ablate"]
    deps: [training/model-best, corpus/train]
    outputs: [metrics/roles.json]

  - name: ship
    help: "Make the trained weights the package's own"
    script: ["python -m spacy_prereq.training ship training/model-best"]
    deps: [training/model-best]
    outputs: [spacy_prereq/model/termhood.npz, spacy_prereq/model/classifier-default.npz]

  - name: teaching
    help: "Fit the teaching model on the model-labelled courses and the shipped classifier, and cross-validate it"
    script:
      - >-
        python -m spacy_prereq.training teaching assets spacy_prereq/model/teaching.npz metrics/teaching.json
        --unseen training/teaching --plot docs/images/labels.png
    deps: [assets/labels, spacy_prereq/model/classifier-default.npz]
    outputs: [spacy_prereq/model/teaching.npz, training/teaching, metrics/teaching.json]

  - name: ordering
    help: "Fit the default ordering on the roles that the package's weights give, and cross-validate it"
    script:
      - >-
        python -m spacy_prereq.training ordering assets spacy_prereq/model/ordering.npz metrics/ordering.json
        --teaching training/teaching --ablate
    deps: [assets/labels, training/teaching, spacy_prereq/model/classifier-default.npz, spacy_prereq/model/teaching.npz]
    outputs: [spacy_prereq/model/ordering.npz, metrics/ordering.json]

  - name: piles
    help: "Fit the alternatives and the concept map on the model-labelled courses, and cross-validate them"
    script:
      - "python -m spacy_prereq.training piles assets spacy_prereq/model metrics/piles.json --teaching training/teaching"
    deps: [assets/labels, training/teaching, spacy_prereq/model/ordering.npz]
    outputs: [spacy_prereq/model/alternatives.npz, spacy_prereq/model/concept-map.npz, metrics/piles.json]

  - name: audit-weights
    help: "Fit the audit on the model-labelled courses, and cross-validate it"
    script: ["python benchmarks/fit_audit.py assets training/teaching"]
    deps: [assets/labels, training/teaching, spacy_prereq/model/ordering.npz]
    outputs: [spacy_prereq/course/audit/weights.json]

  - name: goal-weights
    help: "Fit the search by which a goal that is no concept finds its page, on the model-labelled courses"
    script: ["python benchmarks/fit_goals.py assets"]
    deps: [assets/labels, spacy_prereq/model/teaching.npz]
    outputs: [spacy_prereq/course/paths/weights.json]

  - name: paper-weights
    help: "Fit the weights that ship for the papers' methods"
    script: ["python -m spacy_prereq.training.experiments weights assets/books spacy_prereq/model"]
    deps: [assets/books]
    outputs: [spacy_prereq/model/classifier-svm.npz, spacy_prereq/model/ordering-pairwise.npz]

  - name: changuel
    help: "Rerun the experiments of Changuel, Labroche and Bouchon-Meunier (2015)"
    script: ["python -m spacy_prereq.training.experiments changuel assets/books results/changuel"]
    deps: [assets/books]
    outputs: [results/changuel]

  - name: changuel-quick
    help: "The same on a few chapters, to check that it runs"
    script: ["python -m spacy_prereq.training.experiments changuel assets/books results/changuel-quick --quick"]
    deps: [assets/books]
    outputs: [results/changuel-quick]

  - name: labutov
    help: "Rerun the experiments of Labutov, Huang, Brusilovsky and He (2017)"
    script: ["python -m spacy_prereq.training.experiments labutov assets/books results/labutov --courses=${vars.courses}"]
    deps: [assets/books]
    outputs: [results/labutov]

  - name: labutov-quick
    help: "The same on a few chapters, to check that it runs"
    script:
      - "python -m spacy_prereq.training.experiments labutov assets/books results/labutov-quick --courses=${vars.courses} --quick"
    deps: [assets/books]
    outputs: [results/labutov-quick]
