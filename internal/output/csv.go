package output

import (
	"encoding/csv"
	"regexp"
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
	p.csv(rows)
}

// PoolsCSV prints one row for each pool. What is unknown or unset is empty.
func (p *Printer) PoolsCSV(pools []*model.Pool, columns []query.Field) {
	rows := [][]string{{}}
	for _, column := range columns {
		rows[0] = append(rows[0], spreadsheetText(column.Key))
	}
	for _, pool := range pools {
		var row []string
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
		rows = append(rows, row)
	}
	p.csv(rows)
}

func (p *Printer) csv(rows [][]string) {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.UseCRLF = true
	_ = writer.WriteAll(rows) // a builder cannot fail
	// Without a byte-order mark Excel reads UTF-8 in the local code page.
	if utf8.RuneCountInString(text.String()) != text.Len() {
		p.Raw("\uFEFF")
	}
	p.Raw(text.String())
}
