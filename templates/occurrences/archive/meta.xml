<?xml version="1.0" encoding="UTF-8"?>
<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">
  <core rowType="http://rs.tdwg.org/dwc/terms/Occurrence" encoding="UTF-8" fieldsTerminatedBy="," linesTerminatedBy="\r\n" fieldsEnclosedBy="&quot;" ignoreHeaderLines="1">
    <files><location>occurrence.txt</location></files>
    <id index="0"/>{% for term in terms %}
    <field index="{{ forloop.counter0 }}" term="{{ term }}"/>{% endfor %}
  </core>
</archive>
