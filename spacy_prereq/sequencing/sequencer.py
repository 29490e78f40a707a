"""The corpus step: from records to a course."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .. import registry
from ..classifiers.protocol import Classifier, Prediction, Spread
from ..course import Course
from ..course.corrections import Corrections
from ..features.page import Page
from ..material import Material
from ..records import Record, make_records
from ..schema import Chain, ConceptEdge, Source
from ..teaching.appraisal import Appraisal, Reviser
from .alternatives import as_corrected, mark_alternatives
from .assembly import assemble
from .concept_map import concept_edges
from .copies import without_copies
from .declarations import declarations, declared_positions
from .linked import mark_links
from .previous import keep_previous
from .protocol import Collection, Declared, Likeness, Ordered, checked, undeclared
from .roles import Roles, assign_roles, corrected
from .sources import source_names
from .table import ConceptTable, build_table
from .teaching import Opinions, compare_pages
from .titles import with_own_titles
from .weights import ALTERNATIVES, CONCEPT_MAP, Weights


@dataclass
class Sequencer:
    """All that is worked out across pages. A pipeline holds one, as `nlp.get_pipe("prereq_roles").sequencer`.

    It is built from the config's `[components.prereq_roles.sequencer]`, and its weights are saved with the pipeline.
    """

    method: str = "default"  # the ordering, by its name in `registry.orderings`
    weights: Weights = field(default_factory=Weights)

    def record(self, source: Source, page: Page, prediction: Prediction, classifier: Classifier) -> Record:
        """What is kept of a page that `classifier` has scored. This step sees no other page."""
        return self.records([source], page, prediction, classifier)[0]

    def records(
        self, sources: Sequence[Source], page: Page, prediction: Prediction, classifier: Classifier
    ) -> list[Record]:
        """`record`, for each of the pages that `page` holds end to end."""
        return make_records(sources, page, prediction, self.appraise(sources, page, prediction, classifier))

    def appraise(
        self, sources: Sequence[Source], page: Page, prediction: Prediction, classifier: Classifier
    ) -> Appraisal:
        """What the teaching model says of each page alone."""
        model = self.weights.teaching
        appraisal = model.appraise(sources, page, prediction if classifier.default_signals else None)
        if isinstance(classifier, Reviser):
            [source] = sources
            appraisal = classifier.revise(source, page, appraisal)
        return model.adjusted(page, appraisal)

    def __call__(
        self,
        records: Sequence[Record],
        classifier: Classifier,
        *,
        material: Material | None = None,
        order: Sequence[str] | None = None,
        previous: Course | None = None,
        content_only: bool = False,
        corrections: Corrections | None = None,
        spread: Spread = map,
        threads: Spread = map,
    ) -> Course:
        """The course of the pages that `classifier` made `records` of.

        material: where they came from, for its files of contents.
        order: their ids in a known order, which overrules what the authors declare.
        previous: an earlier course of much the same pages, whose order is kept.
        content_only: order by content, whatever is known or declared.
        corrections: a user's, which overrule the roles before the pages are ordered, and then the order.
        spread, threads: `map`, or its like. The first may send work to other machines; the second shares memory.
        """
        records, copies = without_copies(records)
        records = with_own_titles(records)
        declared = declarations(records, material, order)
        chains = [] if content_only and order is None else declared([record.id for record in records])
        authors = chains if order is None else []  # A user's own order may run through many sources.
        roles, likenesses = self.draft(records, classifier, chains, authors, spread)
        roles, stale = corrected(roles, corrections)
        likenesses = as_corrected(likenesses, roles.documents) if corrections else likenesses
        ordered = self.order(roles, undeclared if content_only else declared, threads, likenesses)
        if previous:
            ordered, overruled = keep_previous(ordered, roles.documents, previous, chains and declared(ordered.order))
            stale += overruled
        course = assemble(roles, ordered, copies, stale)
        course.concept_edges = self.concept_map(course, roles)
        return corrections.correct_order(course) if corrections else course

    def draft(
        self,
        records: Sequence[Record],
        classifier: Classifier,
        chains: Sequence[Chain],
        authors: Sequence[Chain],
        spread: Spread,
    ) -> tuple[Roles, list[Likeness]]:
        """All that is said of the pages before a user corrects it. `authors` are the chains that authors declare."""
        roles = self.decide(records, classifier, chains, spread)
        for document, source in zip(roles.documents, source_names(records, authors), strict=True):
            document.source = source
        likenesses = self.alternatives(roles, authors)
        mark_links(roles)
        return roles, likenesses

    def decide(
        self,
        records: Sequence[Record],
        classifier: Classifier,
        chains: Sequence[Chain] = (),
        spread: Spread = map,
    ) -> Roles:
        """What each page teaches and assumes. This is the only place where that is decided.

        A single Doc comes here as a corpus of one, and so do the books that training and scoring read.
        `chains` are the orders that are known.
        """
        return assign_roles(*self.weigh(records, classifier, chains, spread))

    def weigh(
        self, records: Sequence[Record], classifier: Classifier, chains: Sequence[Chain] = (), spread: Spread = map
    ) -> tuple[ConceptTable, Opinions | None]:
        """The probabilities that `decide` goes by, which are all that an ordering learns from."""
        positions = declared_positions(records, chains) if classifier.needs_order else None
        table = build_table(records, classifier, positions, spread)
        if not any(record.teaching is not None for record in table.records):
            return table, None
        opinions = compare_pages(table, self.weights.teaching.corpus, chains, spread)
        return replace(table, teaching=opinions.chances), opinions

    def alternatives(self, roles: Roles, authors: Sequence[Chain]) -> list[Likeness]:
        """Marks the pages that teach the same, and gives those that may."""
        return mark_alternatives(roles, authors, self.weights[ALTERNATIVES])

    def order(
        self, roles: Roles, declared: Declared = undeclared, threads: Spread = map, likenesses: Sequence[Likeness] = ()
    ) -> Ordered:
        """The order to read in, with the edges and topics, by the ordering that `method` names."""
        collection = Collection(roles.documents, roles.table, roles.names, declared, threads, self.weights, likenesses)
        return checked(registry.orderings.get(self.method)(collection), self.method, roles.documents)

    def concept_map(self, course: Course, roles: Roles) -> list[ConceptEdge]:
        """Which concept needs which."""
        return concept_edges(course, roles, self.weights[CONCEPT_MAP])
