<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="slime-hop" tilewidth="16" tileheight="16" tilecount="6" columns="6">
 <properties>
  <property name="spritebounds" value="unspecified"/>
 </properties>
 <image source="../../samples/slime-hop.png" width="96" height="16"/>
 <tile id="0">
  <properties>
   <property name="spritebounds" value="bd3c511e 43.3181 75ef3e30"/>
   <property name="spritebounds animation" value="d089d0cd 644.0811"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="2" y="7" width="12" height="8"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="1">
  <properties>
   <property name="spritebounds" value="bd3c511e 45.1722 a29b22a7"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="9" width="14" height="6"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="spritebounds" value="bd3c511e 36.9017 fbb059d1"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="2" width="8" height="11"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="spritebounds" value="bd3c511e 35.8115 0a705014"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="3" y="2" width="10" height="9"/>
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="spritebounds" value="bd3c511e 38.7558 ba2608be"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="3" y="4" width="10" height="9"/>
  </objectgroup>
 </tile>
 <tile id="5">
  <properties>
   <property name="spritebounds" value="bd3c511e 44.9361 66cb442c"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="8" width="14" height="7"/>
  </objectgroup>
 </tile>
</tileset>
