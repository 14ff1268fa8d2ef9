description: >-
  Scorecards and rule lists against tuned, untuned and small n-gram models, on eight public tasks on
  which no setting of any learner was chosen. We had seen scores on these tasks before we wrote the
  claims.
seed: 0
# One repeat for each fold, and a single one where the owners give a test file.
repeats: 5
fixed_test_repeats: 1
learners:
  - scorecard
  - {name: scorecard, id: scorecard-30, params: {max_patterns: 30}}
  - rules
  - ngram-tuned
  - ngram-logistic
  - {name: ngram-lasso, id: ngram-lasso-30, params: {max_ngrams: 30}}
  - majority
baseline: ngram-tuned
metrics: [balanced_accuracy]
figures: {average: mean}
tables:
  # With a fifth learner, Holm's correction would let no pair differ on eight tasks.
  ranks:
    kind: ranks
    metric: test_accuracy
    learners: [scorecard, rules, ngram-tuned, ngram-logistic]
claims:
  # Each task is one value, so these hold or fail only if seven or all eight tasks agree.
  - text: On new tasks, a scorecard is more accurate than the tuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: ngram-tuned
    see: tables/accuracy
  - text: On new tasks, a scorecard is at most 0.02 less accurate than the tuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: ngram-tuned
    margin: -0.02
    see: tables/accuracy
  - text: On new tasks, a scorecard is more accurate than the untuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: ngram-logistic
    see: tables/accuracy
  - text: On new tasks, a scorecard of 30 patterns is more accurate than a lasso model of 30 n-grams.
    metric: test_accuracy
    better: scorecard-30
    than: ngram-lasso-30
    see: tables/accuracy
  # The rest are about these eight tasks and no others, so they are judged as measured.
  - text: Over the eight tasks, 30 patterns are at most 0.015 less accurate than the tuned n-gram model.
    metric: test_accuracy
    better: scorecard-30
    than: ngram-tuned
    margin: -0.015
    interval: false
    see: tables/accuracy
  - text: Over the eight tasks, 30 patterns are 0.02 more accurate than a lasso model of 30 n-grams.
    metric: test_accuracy
    better: scorecard-30
    than: ngram-lasso-30
    margin: 0.02
    interval: false
    see: tables/accuracy
  - text: Over the eight tasks, a scorecard's mean balanced accuracy is above the tuned n-gram model's.
    metric: test_balanced_accuracy
    better: scorecard
    than: ngram-tuned
    interval: false
    see: tables/test_balanced_accuracy
  - text: Over the eight tasks, a scorecard fits in a fifth of the tuned n-gram model's time.
    metric: fit_seconds
    better: scorecard
    than: ngram-tuned
    factor: 5
    interval: false
    see: tables/time
  - text: On each of the eight tasks, a rule list is more accurate than the commonest class.
    metric: test_accuracy
    better: rules
    than: majority
    every: corpus
    interval: false
    see: tables/accuracy
# Each file is read unchanged, at one commit of a public repository. To use copies that you already
# have, name their folder with --data-source. In the folds, copies of a string stay on one side.
grid:
  corpus:
    - name: CTCF
      kind: labelled
      credit: ENCODE, as prepared for FastSK by Blakely et al., 2020
      file:
        url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/CTCF.train.fasta
        sha256: 071a49683e6c7705cc324c9a5e326e7e086cde07b37749635ccbb5fd8562a1c3
      test_file:
        url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/CTCF.test.fasta
        sha256: 45d202d96c21ade343399c4642e57746df4a9c2f118c06073ee4fa2df3d4ecf0
      upper_case: true
    - name: SIN3A
      kind: labelled
      credit: ENCODE, as prepared for FastSK by Blakely et al., 2020
      file:
        url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/SIN3A.train.fasta
        sha256: 3bf1b33738eb60538569b10d5b5b20769e908c1ccb2ac2052b0a7534d81a4931
      test_file:
        url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/SIN3A.test.fasta
        sha256: 8faae06d440f9644cbde7130a111ce95b0d54ce14778ac65e6306bf8ba9ddfb1
      upper_case: true
    - name: BBBP
      kind: labelled
      credit: Martins et al., 2012, in MoleculeNet
      file:
        url: https://raw.githubusercontent.com/GLambard/Molecules_Dataset_Collection/beb35cd0b76db5adef6cb1fa55807e4cd309aaed/originals/BBBP.csv
        sha256: d07a38487aeac5cee5508413e468043ef3097451d2a112701c2d60be9ec6b662
      string_column: smiles
      label_column: p_np
      folds: 5
    - name: SMS
      kind: labelled
      credit: Almeida and Gómez Hidalgo, in the UCI repository
      file:
        url: https://raw.githubusercontent.com/justmarkham/DAT8/ff04af83e8ac1409cd86f3cb3524e4141644c5a1/data/sms.tsv
        sha256: 7d039a24a6083ed9ef0f806ebad56bbb976e3aeb8de05669173bfdc4996c239d
      quotes: false
      strip: false
      positive: spam
      folds: 5
    - name: HemoPI-3
      kind: labelled
      credit: Chaudhary et al., 2016
      file:
        url: https://raw.githubusercontent.com/plissonf/ML-guided-discovery-and-design-of-non-hemolytic-peptides/727fe2d149725ab0922dfc647bbd76c588bc3b72/Data/Hemolytik_datasets/HemoPI-3/HemoPI-3_model_class1.fasta
        sha256: 5646c9fb9494b17d235c601af3a2d01137064dd2cba69a18ee5f2460c46216a2
      negatives:
        url: https://raw.githubusercontent.com/plissonf/ML-guided-discovery-and-design-of-non-hemolytic-peptides/727fe2d149725ab0922dfc647bbd76c588bc3b72/Data/Hemolytik_datasets/HemoPI-3/HemoPI-3_model_class0.fasta
        sha256: 056fb10149b7ac96eb2302582b0a43b9e58df86f48f3ebe861a20c1efca8601b
      test_file:
        url: https://raw.githubusercontent.com/plissonf/ML-guided-discovery-and-design-of-non-hemolytic-peptides/727fe2d149725ab0922dfc647bbd76c588bc3b72/Data/Hemolytik_datasets/HemoPI-3/HemoPI-3_validation_class1.fasta
        sha256: c8dd2f9f1bfd9fe594decc5c3d16762164f1bd639027dc6bb7640084c2b3d111
      test_negatives:
        url: https://raw.githubusercontent.com/plissonf/ML-guided-discovery-and-design-of-non-hemolytic-peptides/727fe2d149725ab0922dfc647bbd76c588bc3b72/Data/Hemolytik_datasets/HemoPI-3/HemoPI-3_validation_class0.fasta
        sha256: 0d2ebdb3cbe984f7543e7e20c12d3630acb6200ac7f9221f86c610abef7a607b
    - name: aslgt
      kind: labelled
      credit: the data of Sqn2Vec, Nguyen et al., 2018
      file:
        url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/aslgt/aslgt.txt
        sha256: 0356f762fdc5655b90398e3e9f0a076c35e88873a1c9d3f52c6e81282db2705a
      token_separator: space
      folds: 5
    - name: webkb
      kind: labelled
      credit: the data of Sqn2Vec, Nguyen et al., 2018
      file:
        url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/webkb/webkb.txt
        sha256: 93b56304284eb77a28aaaed4b2ba785c2fec131f0e6532d1d7b41f895854ff6c
      token_separator: space
      folds: 5
    - name: surnames
      kind: labelled
      credit: the data of Robertson's PyTorch tutorial
      file:
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Arabic.txt
          sha256: 6f424a8dbe51cbbbabab7a57d38b617210125e4e3991f3c657cb79b8f104bafc
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Chinese.txt
          sha256: 09ba8f1f7e38dbc99372d461b26ad4433b811fc6bfa6a3ecca6fe11a9a777465
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Czech.txt
          sha256: e17ab0ec47616a72c39cb85c783f70c3663ab64488721e5d8378f146d2226be7
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Dutch.txt
          sha256: 924f32b635170eae561f84538632138fc07d4c8bbd70ba3fb980de1ecc4d2af3
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/English.txt
          sha256: 9cca037066d3d5989e24bc01801416162de506b5e28e15b7c092a47905d29bf2
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/French.txt
          sha256: 81e65b36c60ed5b89a17422f6edcadbb89546f38ad69e960e64e7ba682012a95
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/German.txt
          sha256: 7449cd590b97a733e18d613a4155decd77ec35dc5f8aadd7a82204dce4f051db
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Greek.txt
          sha256: 3555b5186de7f401e6d991b088e9e644ca3099116477818c25ab5793801389e6
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Irish.txt
          sha256: cf8c7013256252a88d2503127b87282a11f21b2ff6db1bded68834c19a1ec058
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Italian.txt
          sha256: f88414c27d0606a11a678b4859277828c2565d6cc4d9ee932deef6e94f3b35e4
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Japanese.txt
          sha256: e0e717e114fec3e7eade4d9dabe0067c475f43147e36a22b47902ee76ad9e67f
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Korean.txt
          sha256: cd54221ccb362a6cba4c78828838cf3268a0e59744767a37cf6ec4b74036b136
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Polish.txt
          sha256: 45bab898af2f60ed3a728bbf6980e28821011a7caa53227553b5785903a40826
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Portuguese.txt
          sha256: 50a8735f41f4f73757c8ce5b16cb0275cd86b2b214bcbc8c9805f508cb131c53
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Russian.txt
          sha256: 0cfe53ac18041e8f63666aa77313e0a3ff378facb132abee052d8ebdc8c3d62c
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Scottish.txt
          sha256: 78d0252711d87d948ea86fe34826c51d2d794a8e52d15b5d6f7b6244d45d62dd
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Spanish.txt
          sha256: 1bcb462ed3316756a85781d68232bddae04498fdddd5d9219c53fd1fbdeba7a7
        - url: https://raw.githubusercontent.com/spro/practical-pytorch/c520c52e68e945d88fff563dba1c028b6ec0197b/data/names/Vietnamese.txt
          sha256: f3f9e4164ab47601178a6e45b216464a64122f49d05541f24bf18a757253281d
      folds: 5
