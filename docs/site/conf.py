"""Sphinx's settings. gather.py makes its input."""

from pathlib import Path

import abut

project = "abut"
release = abut.__version__
extensions = ["myst_parser", "breathe", "sphinx_copybutton"]
exclude_patterns = ["doxygen"]

myst_heading_anchors = 3
smartquotes = False  # they would turn the two hyphens of a flag into a dash
default_role = "code"
add_module_names = True
toc_object_entries_show_parents = "hide"

DOXYGEN = Path(__file__).resolve().parents[2] / "build/site-source/doxygen"
breathe_projects = {language: DOXYGEN / language / "xml" for language in ("cpp", "c")}
breathe_show_include = False
breathe_domain_by_extension = {"h": "c"}
breathe_default_members = ("members", "undoc-members")
# Each header's section declares the namespace again.
suppress_warnings = ["duplicate_declaration.cpp"]

html_theme = "furo"
html_title = f"abut {release}"
html_show_copyright = html_show_sphinx = html_copy_source = False


def setup(app):
    """Keeps the parameters of C and C++ functions out of the search."""

    def hide_parameters(app, env):
        for domain in (env.domains["c"], env.domains["cpp"]):
            entries = [entry for entry in domain.get_objects() if not entry[2].endswith("Param")]
            domain.get_objects = entries.__iter__

    app.connect("env-check-consistency", hide_parameters)
