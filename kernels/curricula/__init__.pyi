from .learning import learn_everything as learn_everything
from .learning import learn_lesson as learn_lesson
from .learning import learn_weighted as learn_weighted
