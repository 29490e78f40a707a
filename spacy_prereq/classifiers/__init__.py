"""Prerequisite/outcome classifiers, one to a file."""

BUILT_IN = {
    "default": "default:DefaultClassifier",
    # Changuel, Labroche and Bouchon-Meunier (2015)
    "svm": "svm:SupportVectorMachine",
    "tree": "tree:DecisionTree",
    "forest": "forest:RandomForest",
    "knn": "knn:NearestNeighbours",
    "lp2": "lp2:RuleLearner",
    "first-occurrence": "first_occurrence:FirstOccurrence",
    # Labutov, Huang, Brusilovsky and He (2017)
    "logistic": "logistic:Logistic",
    "seqmodel": "seqmodel:SequenceModel",
    "titlemodel": "titlemodel:TitleModel",
}
