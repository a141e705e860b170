package saved

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/providers/internal/wire"
)

// maxYAML is lower than the limit for JSON, because parsing YAML takes some twenty times its size in memory.
const maxYAML = 64 << 20

const saveAgain = "save the command's output alone, as JSON or YAML"

// cliMessage is a line that a vendor's CLI prints on standard error.
var cliMessage = regexp.MustCompile(`^(WARNING|ERROR|NOTE):`)

// shellPrompt matches a prompt with a command that prints pools, as it is copied from a terminal.
func shellPrompt(schemas []*model.Schema) *regexp.Regexp {
	programs := []string{"pooldeck", "curl", "cat"}
	for _, schema := range schemas {
		program, _, _ := strings.Cut(schema.Listing.Command, " ")
		if program != "" && !slices.Contains(programs, regexp.QuoteMeta(program)) {
			programs = append(programs, regexp.QuoteMeta(program))
		}
	}
	return regexp.MustCompile(`^(\S[^"]*)?[$#%>❯] ?(` + strings.Join(programs, "|") + `) `)
}

// strayLine is a line of a terminal that was saved along with a command's output.
type strayLine struct {
	number int
	text   string
}

// blankStrayLines empties those lines, so that the others keep their numbers. YAML would take a WARNING for a field.
func blankStrayLines(text string, prompt *regexp.Regexp) (string, []strayLine) {
	var kept strings.Builder
	var strays []strayLine
	var number, offset, copied int
	for line := range strings.Lines(text) {
		number++
		if isStray(line, prompt) {
			strays = append(strays, strayLine{number, strings.TrimSpace(line)})
			kept.WriteString(text[copied:offset])
			kept.WriteString("\n")
			copied = offset + len(line)
		}
		offset += len(line)
	}
	if len(strays) == 0 {
		return text, nil
	}
	kept.WriteString(text[copied:])
	return kept.String(), strays
}

func isStray(line string, prompt *regexp.Regexp) bool {
	const longest = 4096
	startsData := strings.ContainsAny(line[:1], " \t{-")
	return !startsData && len(line) <= longest && (cliMessage.MatchString(line) || prompt.MatchString(line))
}

// documents splits JSON or YAML. Several documents may follow each other, as a shell loop leaves them.
func documents(text string) ([]gjson.Result, error) {
	body := strings.TrimLeft(text, " \t\r\n")
	if strings.HasPrefix(body, "{") || strings.HasPrefix(body, "[") {
		return jsonDocuments(text)
	}
	// YAML indents what is nested, so a bracket at the start of a line is JSON under something else.
	isYAML := strings.HasPrefix(body, "#") || strings.HasPrefix(body, "---")
	if !isYAML && (strings.Contains(body, "\n{") || strings.Contains(body, "\n[")) {
		return nil, fmt.Errorf("has something other than JSON on line %d; remove that line", lineOf(text, body))
	}
	return yamlDocuments(text)
}

// lineOf is the number of the line on which the rest of a text has its first word.
func lineOf(text, rest string) int {
	before := text[:len(text)-len(strings.TrimLeft(rest, " \t\r\n"))]
	return 1 + strings.Count(before, "\n")
}

func jsonDocuments(text string) ([]gjson.Result, error) {
	var found []gjson.Result
	for rest := text; strings.TrimSpace(rest) != ""; {
		document, after, err := wire.Split(rest)
		switch {
		case errors.Is(err, wire.ErrCutShort):
			return nil, fmt.Errorf("%w: the JSON that starts on line %d does not end; save it again", err, lineOf(text, rest))
		case errors.Is(err, wire.ErrNotJSON):
			return nil, fmt.Errorf("%w from line %d on; %s", err, lineOf(text, fromMistake(rest)), saveAgain)
		case err != nil:
			return nil, err
		}
		found = append(found, document)
		rest = after
	}
	return found, nil
}

// fromMistake is the text from the point at which it stops being JSON.
func fromMistake(text string) string {
	err := json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))
	if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
		return text[max(mistake.Offset-1, 0):]
	}
	return text
}

func yamlDocuments(text string) ([]gjson.Result, error) {
	if len(text) > maxYAML {
		return nil, fmt.Errorf("is not JSON, and is over the limit of %d MiB for YAML; save it as JSON", maxYAML>>20)
	}
	parsed, err := snapshot.ParseYAML(text)
	if err != nil {
		return nil, fmt.Errorf("cannot be read as YAML: %w", err)
	}
	found := make([]gjson.Result, len(parsed))
	for i, document := range parsed {
		found[i] = gjson.Parse(document.JSON)
		if found[i].Type != gjson.JSON {
			return nil, fmt.Errorf("is neither JSON nor YAML from line %d on; %s", document.Line, saveAgain)
		}
	}
	return found, nil
}
