"""`spacy-prereq edit`: a local server whose page is the report's, and whose only memory is the corrections file."""
