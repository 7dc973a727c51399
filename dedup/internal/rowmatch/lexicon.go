// The few words whose meaning the model is told, since no table can teach it.

package rowmatch

import "strings"

var months = [...]string{
	"january", "february", "march", "april", "may", "june",
	"july", "august", "september", "october", "november", "december",
}

// listed reports whether word is in a list that has a space between words.
func listed(word, list string) bool {
	for other := range strings.SplitSeq(list, " ") {
		if word == other {
			return true
		}
	}
	return false
}

// isFiller reports whether a name is the same with and without a word.
func isFiller(word string) bool {
	switch word {
	case "the", "and", "of", "inc", "incorporated", "ltd", "limited", "llc", "llp", "plc", "co", "company",
		"corp", "corporation", "gmbh", "ag", "sa", "sarl", "srl", "bv", "pty", "ооо":
		return true
	}
	return false
}

func isHonorific(word string) bool {
	switch word {
	case "mr", "mrs", "ms", "miss", "dr", "prof", "herr", "frau", "mme":
		return true
	}
	return false
}

// isStreet reports whether a word is a kind of street, and seldom anything else.
func isStreet(word string) bool {
	switch word {
	case "street", "st", "road", "rd", "avenue", "ave", "boulevard", "blvd", "lane", "ln", "crescent", "highway", "hwy",
		"rue", "chemin", "strasse", "str", "calle", "avenida", "rua", "viale", "piazza", "ul", "ул":
		return true
	}
	return false
}

// isMark reports whether a word exists to tell like things apart, as a number,
// a size, a colour or a generation does.
func isMark(word string) bool {
	switch word {
	case "xs", "s", "m", "l", "xl", "xxl", "xxxl", "small", "medium", "large",
		"black", "white", "grey", "red", "green", "blue", "navy", "yellow", "pink", "silver",
		"left", "right", "mens", "womens", "ii", "iii", "iv", "jr", "sr", "junior", "senior":
		return true
	}
	return isDigit(word[0])
}

// longForms lists what a word is short for, where its letters do not show it.
func longForms(word string) string {
	switch word {
	case "andy", "drew":
		return "andrew"
	case "becky":
		return "rebecca"
	case "beth", "betty", "liz":
		return "elizabeth"
	case "bill", "billy", "will":
		return "william"
	case "bob", "bobby":
		return "robert"
	case "cathy", "kate", "kathy", "katie":
		return "catherine katherine kathleen kathryn"
	case "charlie", "chuck":
		return "charles"
	case "danny":
		return "daniel"
	case "dave":
		return "david"
	case "debbie":
		return "deborah debra"
	case "dept":
		return "department"
	case "dick", "rich", "rick":
		return "richard"
	case "doug":
		return "douglas"
	case "eddie", "ted":
		return "edward"
	case "greg":
		return "gregory"
	case "intl":
		return "international"
	case "jake":
		return "jacob"
	case "jeff":
		return "jeffrey"
	case "jenny":
		return "jennifer"
	case "jim", "jimmy":
		return "james"
	case "joe":
		return "joseph"
	case "josh":
		return "joshua"
	case "larry":
		return "lawrence"
	case "maggie", "peggy":
		return "margaret"
	case "matt":
		return "matthew"
	case "mike":
		return "michael"
	case "nick":
		return "nicholas"
	case "phil":
		return "philip phillip"
	case "steve":
		return "stephen steven"
	case "sue":
		return "susan"
	case "tom", "tommy":
		return "thomas"
	case "tony":
		return "anthony"
	}
	return ""
}
