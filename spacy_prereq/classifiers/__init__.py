"""Prerequisite/outcome classifiers, one to a file."""

BUILT_IN = {
    "default": "default:DefaultClassifier",
    # Changuel, Labroche and Bouchon-Meunier (2015)
    "svm": "papers.svm:SupportVectorMachine",
    "tree": "papers.tree:DecisionTree",
    "forest": "papers.forest:RandomForest",
    "knn": "papers.knn:NearestNeighbours",
    "lp2": "papers.lp2:RuleLearner",
    "first-occurrence": "papers.first_occurrence:FirstOccurrence",
    # Labutov, Huang, Brusilovsky and He (2017)
    "logistic": "papers.logistic:Logistic",
    "seqmodel": "seqmodel:SequenceModel",
    "titlemodel": "papers.titlemodel:TitleModel",
}
