"""Starters that were downloaded in Chinese."""

import os
import re
import subprocess

import pytest
from harness import slow
from kits import KITS, build, download, edit

ENGLISH_WORDS = re.compile(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b")


def run(folder, language, *options, **env):
    command = [*KITS[language].run, *options]
    return subprocess.run(command, cwd=folder, env={**os.environ, **env}, capture_output=True, timeout=120)


@pytest.mark.parametrize(
    "language", ["python", "javascript", pytest.param("java", marks=slow), pytest.param("cpp", marks=slow)]
)
def test_the_server_answers_it_in_chinese(lab, server, language):
    server.create("class", entry="code")
    folder = download(server, language, lab.folder / "bot", lang="zh")
    build(language, folder)
    done = run(folder, language, "--league", "class", "--name", "ada", LC_ALL="C.UTF-8")
    assert done.returncode == 1 and "这场联赛需要加入码" in done.stderr.decode()
    assert not ENGLISH_WORDS.search(re.sub(r"(?m)^    .*", "", (folder / "README.md").read_text("utf-8")))


# Windows gives a pipe its code page: GBK in China, and elsewhere one that has no Chinese.
@pytest.mark.parametrize(("code_page", "read_as"), [("gbk", "gbk"), ("cp1252", "utf-8")])
def test_python_speaks_chinese_whatever_the_code_page(lab, server, code_page, read_as):
    server.create("class", rounds=3, bots=["random"], start_when_players=1)
    folder = download(server, "python", lab.folder / "bot", lang="zh")
    comments = re.findall(r'(?s)""".*?"""|#[^\n]*', (folder / "bot.py").read_text("utf-8"))
    assert len(comments) == 4 and not ENGLISH_WORDS.search("".join(comments))
    edit(folder / "bot.py", "return 20", "return 20 if history.round > 1 else 200")

    done = run(folder, "python", "--league", "class", "--name", "李雷", PYTHONIOENCODING=code_page)
    said = (done.stderr + done.stdout).decode(read_as)
    assert "跳过第 1 回合：你的函数返回了 200。" in said and "李雷 获得第" in said
    assert done.returncode == 0 and not ENGLISH_WORDS.search(said)
    assert "加入码" in run(folder, "python", "--help", PYTHONIOENCODING=code_page).stdout.decode(read_as)
