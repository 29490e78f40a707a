title: "spacy-prereq"
description: "Trains the shipped model from its sources, and reruns the two papers' experiments."

vars:
  archives: ""  # a folder of NAME.tar.xz books and .deb manuals, in place of downloads
  courses: ""  # a folder that holds the metacademy and opendsa courses, for the second paper's last experiment
  version: "0.1.0"

directories: ["corpus", "training", "metrics", "packages", "results"]

workflows:
  all: [fetch, corpus, train, evaluate, package]
  release: [fetch, lexicon, corpus, train, ordering, ship, audit-weights, paper-weights]
  papers: [fetch, changuel, labutov]

commands:
  - name: fetch
    help: "Fetch the books and manuals at their pinned versions, and verify them"
    script: ["python -m spacy_prereq.training fetch assets --archives=${vars.archives}"]
    deps: [assets/books.tsv, assets/manuals.tsv]
    outputs_no_cache: [assets/books]

  - name: lexicon
    help: "Cut spacy-lookups-data's frequencies and clusters down to the shipped lexicon"
    script: ["python -m spacy_prereq.training lexicon"]
    deps: [spacy_prereq/training/lexicon.py, spacy_prereq/text, spacy_prereq/lang]
    outputs: [spacy_prereq/model/lexicon.npz, spacy_prereq/model/words.npz]

  - name: corpus
    help: "Turn the books and manuals into labelled Docs"
    script: ["python -m spacy_prereq.training corpus assets corpus"]
    deps: [assets/books.tsv, assets/manuals.tsv, assets/books]
    outputs: [corpus/train, corpus/dev, corpus/test, corpus/order]

  - name: train
    help: "Fit the term finder and the default classifier, from nothing"
    script:
      - >-
        python -m spacy train configs/default.cfg --output training --paths.train corpus/train --paths.dev corpus/dev
        --components.prereq_roles.classifier.afresh true --initialize.components.prereq_concepts.afresh true
    deps: [configs/default.cfg, corpus/train, corpus/dev]
    outputs: [training/model-best]

  - name: evaluate
    help: "Score the trained pipeline on the test books"
    script: ["python -m spacy evaluate training/model-best corpus/test --spans-key concepts --output metrics/test.json"]
    deps: [training/model-best, corpus/test]
    outputs: [metrics/test.json]

  - name: package
    help: "Build the trained pipeline into an installable wheel"
    script:
      - "python -m spacy package training/model-best packages --name prereq_default --version ${vars.version} --build wheel --force"
    deps: [training/model-best]
    outputs_no_cache: ["packages/en_prereq_default-${vars.version}/dist"]

  - name: ordering
    help: "Fit the default ordering, and cross-validate it and the classifier, with an ablation"
    script:
      - "python -m spacy_prereq.training ordering training/model-best corpus training/ordering.npz metrics/cross-validation.json --ablate"
    deps: [training/model-best, corpus/train, corpus/order]
    outputs: [training/ordering.npz, training/held-out, metrics/cross-validation.json]

  - name: ship
    help: "Make the trained weights the package's own"
    script: ["python -m spacy_prereq.training ship training/model-best training/ordering.npz"]
    deps: [training/model-best, training/ordering.npz]
    outputs: [spacy_prereq/model/termhood.npz, spacy_prereq/model/classifier-default.npz, spacy_prereq/model/ordering.npz]

  - name: audit-weights
    help: "Fit the audit on the training books, as models that have not seen them make them out"
    script: ["python benchmarks/fit_audit.py training/held-out"]
    deps: [training/held-out]
    outputs: [spacy_prereq/course/audit/weights.json]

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
