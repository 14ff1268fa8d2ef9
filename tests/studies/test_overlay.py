import pytest

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.overlay import read_overlay


def read(tmp_path, text):
    (tmp_path / "values.csv").write_text(text, encoding="utf-8")
    return read_overlay(tmp_path / "values.csv", "utf-8-sig", ["greedy"], ["n"])


@pytest.mark.parametrize(
    "text",
    [
        "learner,n,test_error\ngreedy,16,0.25\n",
        "\ufeffFigure 2\r\n\r\nN;Learner;Test error\r\n16;Greedy;0,25\r\n;;\r\n",
        "learner\tn\ttest_error\tnote\n greedy \t16\t25%\tread off\n",
    ],
)
def test_spellings_of_one_table_agree(tmp_path, text):
    assert read(tmp_path, text) == [{"learner": "greedy", "n": 16, "test_error": 0.25}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learner,n,test_error\ngreedy,16,25\n", "line 2.*0.12, or 12%"),
        ("learner,n,test_error\ngreedy,x,0.1\n", "line 2: n is 'x'"),
        ("learner;n;fit_seconds\ngreedy;16;1,200\n", "thousands or decimals"),
        ("learner,n,test_error\ngreedy,16,0.1\nTotal,16,0.1\n", "line 3.*no learner 'Total'"),
        ("learner,n,error\ngreedy,16,0.1\n", "needs test_error or fit_seconds"),
        ("learner,length,test_error\ngreedy,16,0.1\n", "needs n"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_training_size_may_be_a_share(tmp_path):
    (path := tmp_path / "values.csv").write_text(
        "learner;train_size;test_error\ngreedy;0,5;0,1\ngreedy;0.25;0,1\ngreedy;1.0;0,1\n"
    )
    rows = read_overlay(path, "utf-8", ["greedy"], ["train_size"])
    assert [row["train_size"] for row in rows] == [0.5, 0.25, 1]
