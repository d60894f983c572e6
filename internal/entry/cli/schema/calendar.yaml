calendar:
  <<: *mapping
  title: Calendar
  required: [calendar]
  properties:
    calendar: {<<: *name, description: "The calendar's name: a-z, 0-9 and -, up to 48 characters."}
    description: *description
    timezone: {<<: *zone, description: The zone of its hours and days. The default is UTC.}
    open:
      type: object
      description: "Days and their hours, such as {mon-fri: 09:00-17:00}, with a list for a split day. The default is always open."
    holidays: {<<: *texts, description: "Public holidays, by ISO 3166 country or region: IN, US, US-CA, GB-SCT. AU, CH and GB need a region."}
    closed:
      description: Dates, periods and iCalendar files during which it is closed.
      anyOf:
        - &closure
          <<: *mapping
          type: [string, object, "null"]
          properties:
            name: {<<: *text, description: For whoever reads it.}
            start: {type: string, description: "A date or a time. Without end, that whole day."}
            end: {type: string, description: The first time that is open again.}
            ics: {type: string, description: "An iCalendar file beside this one, whose events all close the calendar."}
            text: {type: string, description: "With ics, the file's text, so that no file is read."}
        - {type: array, items: *closure}
