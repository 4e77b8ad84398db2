<?xml version="1.0" encoding="UTF-8"?>
<eml:eml xmlns:eml="https://eml.ecoinformatics.org/eml-2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="https://eml.ecoinformatics.org/eml-2.2.0 https://rs.gbif.org/schema/eml-gbif-profile/1.3/eml.xsd"
  packageId="{{ package }}" system="http://gbif.org" scope="system" xml:lang="en">
  <dataset>
    <title xml:lang="en">Species reports from {{ name }}</title>
    <creator><organizationName>{{ name }}</organizationName><onlineUrl>{{ url }}</onlineUrl></creator>
    <metadataProvider><organizationName>{{ name }}</organizationName><onlineUrl>{{ url }}</onlineUrl></metadataProvider>
    <pubDate>{% now "Y-m-d" %}</pubDate>
    <language>en</language>
    <abstract>
      <para>Reports of species, and of searches that found none, held by {{ name }}. Each row gives its observer, its licence and whether it has been verified. Where a place is obscured, dataGeneralizations says so.</para>
    </abstract>
    <intellectualRights>
      {% if licence %}<para>This dataset is published under <ulink url="{{ licence.0 }}"><citetitle>{{ licence.1 }}</citetitle></ulink>. A row may have a freer licence of its own.</para>{% else %}<para>No licence covers this dataset as a whole. Each row gives its own, and all rights are reserved in a row that gives none.</para>{% endif %}
    </intellectualRights>
    <contact><organizationName>{{ name }}</organizationName><onlineUrl>{{ url }}</onlineUrl></contact>
  </dataset>
</eml:eml>
