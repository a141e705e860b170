package output

import (
	"encoding/csv"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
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
	heading := csvHeading(columns)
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

// groupColumns say which group a pool is in, and what that group holds. Totals have columns rather than rows,
// so that the sum of a pool's column counts no node twice.
var groupColumns = []string{"group", "group.pools", "group.nodes", "group.cpu", "group.memoryGiB", "group.unknown"}

// GroupsCSV prints one row for each pool, group by group.
func (p *Printer) GroupsCSV(groups []query.Group, columns []query.Field) {
	heading := slices.Concat(groupColumns[:1], csvHeading(columns), groupColumns[1:])
	p.csv(func(yield func([]string) bool) {
		wantsMore := yield(heading)
		for _, group := range groups {
			name := []string{spreadsheetText(group.Key)}
			totals := totalsCSV(group)
			for i := 0; wantsMore && i < len(group.Pools); i++ {
				wantsMore = yield(slices.Concat(name, csvRow(group.Pools[i], columns), totals))
			}
		}
	})
}

// totalsCSV ends with how many pools the totals leave out. A total that leaves all of them out is empty.
func totalsCSV(group query.Group) []string {
	const millisInCore, bytesInGiB = 1000, 1 << 30
	show := func(total query.Total, unit float64) string {
		if total.Missing == len(group.Pools) {
			return ""
		}
		hundredths := math.Round(float64(total.Sum) / unit * 100)
		return strconv.FormatFloat(hundredths/100, 'f', -1, 64)
	}
	return []string{
		strconv.Itoa(len(group.Pools)),
		show(group.Nodes, 1), show(group.CPUMillis, millisInCore), show(group.Memory, bytesInGiB),
		strconv.Itoa(max(group.CPUMillis.Missing, group.Memory.Missing)),
	}
}

func csvHeading(columns []query.Field) []string {
	var heading []string
	for _, column := range columns {
		heading = append(heading, spreadsheetText(column.Key))
	}
	return heading
}
