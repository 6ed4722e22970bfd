"""The methods that TAN-NTM is compared with, one file each.

A new file here, such as my_model.py, is the method `my-model` of Tables 2 and 3 if it defines:

    LABEL     the row's label, as a plain string
    MODEL     a `NeuralTopicModel`, or a `TopicLearner` that is made as `lda.GibbsLda` is;
              its `config_class` is a frozen dataclass with the field `topics`
    TRAINING  its `TrainingConfig`; a `max_length` other than 0 becomes the benchmark's

To be given GloVe as `word_vectors`, it sets `VECTOR_WIDTH`, as ntm_r.py does.
`REPORTED_EPOCH` is "last" or "best", where its authors' code shows which topics they report.
It may define `changes_for(dataset)`, for settings that follow the data.
prodlda.py is the plainest example. `python -m docs.build` then adds its row to the docs.
"""
