description: >-
  Rule lists and scorecards against n-gram models, on ten public tasks with real labels. Every task
  gets the same settings. The defaults of both learners were chosen with these tasks in view.
seed: 0
# One repeat for each fold. The peptides keep their owners' test set in all five.
repeats: 5
learners:
  - scorecard
  - {name: scorecard, id: scorecard-3, params: {max_patterns: 3}}
  - {name: scorecard, id: scorecard-10, params: {max_patterns: 10}}
  - {name: scorecard, id: scorecard-30, params: {max_patterns: 30}}
  - rules
  - ngram-tuned
  - ngram-logistic
  - ngram-forest
  - majority
figures: {average: mean}
tables:
  ranks:
    kind: ranks
    metric: test_accuracy
    learners: [scorecard, rules, ngram-tuned, ngram-logistic, ngram-forest]
claims:
  - text: On tasks like these, a scorecard is more accurate than either untuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: [ngram-logistic, ngram-forest]
    see: tables/accuracy
  - text: On tasks like these, a scorecard is more accurate than the tuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: ngram-tuned
    see: tables/accuracy
  # The rest are about these ten tasks and no others, so they are judged as measured.
  - text: A scorecard has a mean accuracy of at least 0.895 on the ten tasks.
    metric: test_accuracy
    learner: scorecard
    at_least: 0.895
    interval: false
    see: tables/accuracy
  - text: On no task is a scorecard more than 0.015 less accurate than the better untuned n-gram model.
    metric: test_accuracy
    better: scorecard
    than: [ngram-logistic, ngram-forest]
    margin: -0.015
    every: corpus
    interval: false
    see: tables/accuracy
  - text: A scorecard of ten patterns has a mean accuracy of at least 0.865.
    metric: test_accuracy
    learner: scorecard-10
    at_least: 0.865
    interval: false
    see: tables/accuracy
  - text: Over the ten tasks, ten patterns are more accurate than either untuned n-gram model.
    metric: test_accuracy
    better: scorecard-10
    than: [ngram-logistic, ngram-forest]
    interval: false
    see: figures/size
  - text: A list of at most 16 rules has a mean accuracy of at least 0.86.
    metric: test_accuracy
    learner: rules
    at_least: 0.86
    interval: false
    see: tables/accuracy
# Each file is read unchanged, at one commit of a public repository. To use copies that you already
# have, name their folder with --data-source.
grid:
  corpus:
    - name: promoters
      kind: labelled
      credit: Harley, Reynolds and Noordewier, in the UCI repository
      file:
        url: https://raw.githubusercontent.com/Romathonat/MCTSExtent/7fe135d81416ce8cc242bf3f696657e511031e1c/data/promoters.data
        sha256: edd5f6f266ee04a78d4a8d88594e335fb8b5e8f204e63244eec3c2a9e5befd9d
      label_column: 1
      string_column: 3
      strip: true
      folds: 5
    - name: splice
      kind: labelled
      credit: Towell, Noordewier and Shavlik, in the UCI repository
      file:
        url: https://raw.githubusercontent.com/Romathonat/MCTSExtent/7fe135d81416ce8cc242bf3f696657e511031e1c/data/splice.data
        sha256: ebbae10c85d3c285e2a2489a37e42bc2ee8d91d15005e391a9962fa3389a114f
      label_column: 1
      string_column: 3
      strip: true
      folds: 5
    - name: peptides
      kind: labelled
      credit: Veltri, Kamath and Shehu, 2018
      file:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/AMP.tr.fa
        sha256: 9cccc769cf4278898d6a629db8065bdf3f6b7ad8a586cf6be493f4502c918c4b
      negatives:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/DECOY.tr.fa
        sha256: e4b31fd721f0e60f4e2d88084f72030e584ab827d90362472c36c7b6224b7020
      test_file:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/AMP.te.fa
        sha256: f25809eef0a24e58267b70f40f29be64d85bbe6a3968e5c04eab3f43518b2ae4
      test_negatives:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/DECOY.te.fa
        sha256: ecc7753a2991c0a312d478227208484365fb218091047c1bb49f1243044724a3
    - name: clicks
      kind: labelled
      credit: the sample data of Seq2Pat
      file:
        url: https://raw.githubusercontent.com/fidelity/seq2pat/33a9fd196d0c8c371307e8359959639bda5bf983/tests/data/sample_data.csv
        sha256: 851cb53d2d027c54b5b74015f0d743850405488a3691264fda1320b5dc08369e
      string_column: event_sequence
      folds: 5
    - name: hdfs
      kind: labelled
      credit: Xu et al., 2009, as prepared for DeepLog
      file:
        url: https://raw.githubusercontent.com/wuyifan18/DeepLog/f3ba44dd4008a7d4606a1d3b324d4eb7c73ff5f9/data/hdfs_test_abnormal
        sha256: a1e6c2706bd4df4b068f4b5a06dc1425bfd8d90e68905998d51825dedc563dd0
      negatives:
        url: https://raw.githubusercontent.com/wuyifan18/DeepLog/f3ba44dd4008a7d4606a1d3b324d4eb7c73ff5f9/data/hdfs_train
        sha256: 55cb65a39728b0d21ab95d0bb44a586e79e27993d7a799e2f42e8a5d7fb20d49
      token_separator: space
      distinct: true
      folds: 5
    - name: sepsis
      kind: labelled
      credit: Mannhardt, 2016, with the labels of Teinemaa et al., 2019
      file:
        url: https://raw.githubusercontent.com/AlexanderPaulStevens/Explainability-in-Process-Outcome-Prediction/b98c07f1ce4317b3366357306a3ea4ae2d39d710/labeled_logs_csv_processed/sepsis_cases_2.csv
        sha256: 1a09068a0161bb75caf80fb28c7e7e5fbe86f0eb8400bba49baeb5163763104f
      case_column: Case ID
      event_column: Activity
      order_column: "time:timestamp"
      positive: deviant
      folds: 5
    - name: production
      kind: labelled
      credit: Levy, 2014, with the labels of Teinemaa et al., 2019
      file:
        url: https://raw.githubusercontent.com/AlexanderPaulStevens/Explainability-in-Process-Outcome-Prediction/b98c07f1ce4317b3366357306a3ea4ae2d39d710/labeled_logs_csv_processed/Production.csv
        sha256: 45d77fd1fc6ac08a82da0d5d295ecc7dcbfb9bbae4dd891a952cfd9a9002f1e4
      case_column: Case ID
      event_column: Activity
      order_column: Complete Timestamp
      positive: deviant
      folds: 5
    - name: aslbu
      kind: labelled
      credit: the data of Sqn2Vec, Nguyen et al., 2018
      file:
        url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/aslbu/aslbu.txt
        sha256: 9758b03dc411ee10a5f8150b10b88c4054be553493bb28bfd7b274b2ef108a4d
      token_separator: space
      folds: 5
    - name: context
      kind: labelled
      credit: the data of MCTSExtent, Mathonat et al.
      file:
        url: https://raw.githubusercontent.com/Romathonat/MCTSExtent/7fe135d81416ce8cc242bf3f696657e511031e1c/data/context.data
        sha256: 3d74c24e1017b3e7a6c478caccdd952119ad212c05f05eb4f59978b6041ddc96
      folds: 5
    - name: unix
      kind: labelled
      credit: the data of Sqn2Vec, Nguyen et al., 2018
      file:
        url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/unix/unix.txt
        sha256: 3ac9bb9182f084c48e078277f4fc4c057322156fe313aa4051b512be88e5fc60
      token_separator: space
      folds: 5
