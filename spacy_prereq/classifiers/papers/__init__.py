"""The classifiers of Changuel et al. (2015) and of Labutov et al. (2017), one to a file."""
