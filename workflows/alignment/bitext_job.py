"""The options that jobs on a parallel text share."""

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.errors import InputError
from lateen.workflows.alignment.parallel_text import ParallelText
from lateen.workflows.grammar.priors import PRIOR_HELP
from lateen.workflows.reading_job import ReadingJob
from lateen.workflows.stages.options import number_option, text_option

MODEL_HELP = "A grammar.npz or parser.npz for the {} sentences that have no tree. Default: induce a grammar."


class BitextJob(ReadingJob):
    source = text_option("", "The source side: treebank files, or tokenised text with a sentence a line.")
    target = text_option("", "Its translation, sentence for sentence.")
    source_model = text_option("", MODEL_HELP.format("source"))
    configurations = text_option(
        "all",
        f"all (the default), synchronous, or a comma list of {', '.join(CONFIGURATIONS)}; no-NAME leaves one out.",
    )
    jump_power = number_option(
        1.0, "Under 1, long moves cost the word aligner less; try 0.75 for distant word orders.", 0, 2
    )
    prior = text_option("auto", PRIOR_HELP)

    def parallel_text(self) -> ParallelText:
        if not (self.source and self.target):
            raise InputError(f"{self.task_family} needs --source and --target, the two sides of a parallel text")
        return ParallelText.read(self.reader, self.source, self.target, self.prior, self.seed)
