// Those of some texts that are keywords.
UNWIND $texts AS text
MATCH (keyword:Petrilens {keyword: text})
RETURN collect(text) AS keywords
