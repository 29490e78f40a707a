"""One reader a format, each `read(resource) -> Source`, named by file extension."""

BUILT_IN = {
    "html": "html:read",
    "htm": "html:read",
    "xhtml": "html:read",
    "mhtml": "mhtml:read",
    "mht": "mhtml:read",
    "md": "markdown:read",
    "markdown": "markdown:read",
    "mdx": "markdown:read",
    "qmd": "markdown:read",
    "rmd": "markdown:read",
    "rst": "rst:read",
    "txt": "text:read",
    "ipynb": "notebook:read",
    "cnxml": "cnxml:read",
    "srt": "subtitles:read",
    "vtt": "subtitles:read",
    "epub": "epub:read",
    "pdf": "pdf:read",
    "docx": "docx:read",
    "pptx": "pptx:read",
}
