package page

import (
	"strings"
	"testing"
)

func TestEscapes(t *testing.T) {
	for _, test := range []struct{ text, visible, markdown, spreadsheet string }{
		{text: "JOB_INIT 状態 a\"b (x) TaskImpl@dag"},
		{text: "a\nb\x1b[2J\u202e\xff", visible: `a\nb\x1b[2J\u202e\xff`, markdown: `a\\nb\\x1b\[2J\\u202e\\xff`, spreadsheet: `a\nb\x1b[2J\u202e\xff`},
		{text: "</script>", markdown: `\</script\>`},
		{text: "a|b `c` *d* _e_ &lt;", markdown: "a\\|b \\`c\\` \\*d\\* \\_e\\_ \\&lt;"},
		{text: "![x](y)", markdown: `!\[x\](y)`},
		{text: "# title", markdown: `\# title`},
		{text: "1. first", markdown: `1\. first`},
		{text: "=1+1", spreadsheet: "'=1+1"},
		{text: "- x", markdown: `\- x`, spreadsheet: "'- x"},
		{text: "    @all", markdown: "@&#8203;all", spreadsheet: "'    @all"},
	} {
		check := func(format, got, want string) {
			if want == "" {
				want = test.text
			}
			if got != want {
				t.Errorf("%q in %s is %q, want %q", test.text, format, got, want)
			}
		}
		check("text", Text().escape(test.text), test.visible)
		check("Markdown", Markdown().escape(test.text), test.markdown)
		check("CSV", Spreadsheet(test.text), test.spreadsheet)
	}
}

func TestTableStaysAligned(t *testing.T) {
	for p, want := range map[*Page]string{
		Text():     "Name    N\n状態    1\na\\n|   22\ne\u0301     333\n",
		Markdown(): "| Name   |   N |\n| ------ | --: |\n| 状態   |   1 |\n| a\\\\n\\| |  22 |\n| e\u0301      | 333 |\n",
	} {
		p.Table([]Column{{Title: "Name"}, {Title: "N", Number: true}}, [][]string{{"状態", "1"}, {"a\n|", "22"}, {"e\u0301", "333"}})
		if got := p.out.String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestCodeCannotCloseItsFence(t *testing.T) {
	p := Markdown()
	p.Fenced("mermaid", "a\n```\nb\n")
	if got := p.out.String(); !strings.HasPrefix(got, "````mermaid\n") || !strings.HasSuffix(got, "b\n````\n") {
		t.Errorf("got\n%s", got)
	}
}
