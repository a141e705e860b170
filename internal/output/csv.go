package output

import (
	"encoding/csv"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// CSVColumns give each count a column of its own: a spreadsheet reads 9/12 and 3-30 as dates.
var CSVColumns = []string{"id", "provider", "scope", "location", "cluster", "name", "state", "size", "nodes",
	settings.KeyMin, settings.KeyMax, "version", "machine"}

// misread matches what a spreadsheet takes for a formula, a date, or a number that loses digits.
var misread = regexp.MustCompile(
	`^[\s\p{Z}]*[-=+@＝＋－＠]|^\d+[-/:]\d+([-/:]\d+)?$|^0\d+$|^\d+\.\d*0$|^\d+[eE]\d+$|^\d{12,}$`)

func spreadsheetText(text string) string {
	text = safetext.Clean(text)
	if misread.MatchString(text) {
		return "'" + text
	}
	return text
}

// CSV prints rows of text.
func (p *Printer) CSV(rows [][]string) {
	for _, row := range rows {
		for i := range row {
			row[i] = spreadsheetText(row[i])
		}
	}
	p.csv(slices.Values(rows))
}

// PoolsCSV prints one row for each pool. What is unknown or unset is empty.
func (p *Printer) PoolsCSV(pools []*model.Pool, columns []query.Field) {
	var heading []string
	for _, column := range columns {
		heading = append(heading, spreadsheetText(column.Key))
	}
	p.csv(func(yield func([]string) bool) {
		wantsMore := yield(heading)
		for i := 0; wantsMore && i < len(pools); i++ {
			wantsMore = yield(csvRow(pools[i], columns))
		}
	})
}

func csvRow(pool *model.Pool, columns []query.Field) []string {
	row := make([]string, 0, len(columns))
	for _, column := range columns {
		switch cell := column.Of(pool); {
		case !cell.Set || column.InAddress && cell.Text == model.Unnamed:
			row = append(row, "")
		case column.Key == "range":
			row = append(row, strings.Replace(cell.Text, "-", " to ", 1))
		case column.Kind == settings.Int && cell.Numeric:
			row = append(row, cell.Text)
		default:
			row = append(row, spreadsheetText(cell.Text))
		}
	}
	return row
}

// csv holds one row at a time. It goes through the rows twice, because the file's first bytes depend on them all.
func (p *Printer) csv(rows iter.Seq[[]string]) {
	isBeyondASCII := func(cell string) bool { return utf8.RuneCountInString(cell) != len(cell) }
	for row := range rows {
		// Without a byte-order mark Excel reads UTF-8 in the local code page.
		if slices.ContainsFunc(row, isBeyondASCII) {
			p.Raw("\uFEFF")
			break
		}
	}
	writer := csv.NewWriter(p.buffered())
	writer.UseCRLF = true
	for row := range rows {
		if writer.Write(row) != nil {
			break // the printer has the failure
		}
	}
	writer.Flush()
}
