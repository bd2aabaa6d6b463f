"""Doxygen comments as plain text."""

import pytest

from stubgen.readers.doc_comments import is_leading, plain_text


@pytest.mark.parametrize(
    ("comment", "text"),
    [
        ("/// One\n  /// two.", "One\ntwo."),
        ("//!< After.", "After."),
        ("/**/", ""),
        ("/** *Starred* a//b */", "*Starred* a//b"),
        ("/// See http://host/* too", "See http://host/* too"),
        ("/*! \\brief One.\r\n *\r\n * Two.\r\n */", "One.\n\nTwo."),
        ("/**\n   Bare.\n\n     indented\n*/", "Bare.\n\n  indented"),
        ('/// Says "\\n" to {you}, é @ home', 'Says "\\n" to {you}, é @ home'),
        (
            "/** Do:\n * \\code{.cpp}\n * if (a) {\n *   \\note b;\n *\n * }\n * \\endcode\n * So. */",
            "Do:\n\n::\n\n    if (a) {\n      \\note b;\n\n    }\n\nSo.",
        ),
        ("/// @code f(*p); @endcode", "Example:\n\n::\n\n    f(*p);"),
        ("/// A.\n/// \\verbatim\n///   open", "A.\n\n::\n\n    open"),
        ("/// Ask me@code.org.\n/// \\code\n/// \\endcode", "Ask me@code.org."),
        (
            "/// \\param a A.\n/// \\code\n/// f();",
            "Example:\n\n::\n\n    f();\n\nArgs:\n    a: A.",
        ),
        (
            (
                "/** Do.\n * @tparam T Gone\n *   too.\n * @param[in] a First,\n *   long.\n"
                " * \\returns It.\n * \\param b Second.\n * \\throws Error Always.\n */"
            ),
            (
                "Do.\n\nArgs:\n    a: First, long.\n    b: Second.\n\nReturns:\n    It.\n\n"
                "Raises:\n    Error: Always."
            ),
        ),
    ],
)
def test_plain_text(comment, text):
    assert plain_text(comment) == text


def test_only_doc_comments_for_what_follows_are_leading():
    assert all(map(is_leading, ["/// a", "//! a", "/** a */", "/*! a */"]))
    assert not any(map(is_leading, ["// a", "/* a */", "///< a", "////////", "/*****/"]))
